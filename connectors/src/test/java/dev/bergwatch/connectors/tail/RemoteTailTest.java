package dev.bergwatch.connectors.tail;

import static dev.bergwatch.model.event.EventType.FILE_ADDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tail through a REST catalog, over S3, with read-only rights on both. */
class RemoteTailTest extends TailFixture {
  private final S3Server s3 = S3Server.shared();
  private RestServer rest;

  @Override
  Lake newLake() {
    rest = new RestServer(folder, s3);
    return rest.lake();
  }

  @AfterEach
  void stopServer() {
    rest.close();
  }

  @Test
  void anIdlePollReadsNothingAndACommitOnlyWhatIsNew() {
    orders.append(1);
    Follower follower = caughtUp(LATEST);
    assertThat(follower.poll()).isEmpty();
    assertThat(s3.traffic().requests("")).isEmpty();

    orders.append(1);
    assertThat(paths(follower.poll(), FILE_ADDED)).hasSize(1);
    assertThat(s3.traffic().requests(""))
        .as("two manifest lists and a manifest")
        .hasSize(3)
        .allMatch(request -> request.line().matches("GET .*avro"));
  }

  @ParameterizedTest
  @CsvSource({"metadata.json, 403", "snap-, 403", "-m0.avro, 403", "-m0.avro, 404"})
  void storageThatRefusesIsWaitedOutAndIsNoGap(String files, int status) {
    Follower follower = caughtUp(MIRROR);
    orders.append(2);
    orders.append(2);
    try (Traffic.Fault fault = s3.traffic().fail(files, status)) {
      assertThatThrownBy(follower::poll)
          .extracting(Failures::describe)
          .asString()
          .contains("" + status, files);
    }
    follower.poll();

    assertThat(follower.events()).extracting(Event::type).doesNotContain(EventType.GAP_DETECTED);
    assertMirrorIsWhole(follower);
  }

  @Test
  void vendedCredentialsThatExpireInABacklogAreReplacedThoughTheEtagStays() {
    rest.tables().vend(s3.grant("vended-first"));
    Follower follower = caughtUp(MIRROR);
    orders.append(2);
    orders.append(2);
    follower.pollThrough(FILE_ADDED);

    s3.expire("vended-first");
    assertThatThrownBy(follower::poll)
        .extracting(Failures::describe)
        .asString()
        .contains("expired");
    rest.tables().vend(s3.grant("vended-second"));
    follower.poll();

    assertThat(follower.events()).extracting(Event::type).doesNotContain(EventType.GAP_DETECTED);
    assertMirrorIsWhole(follower);
  }

  @Test
  void aRestoreWithoutMetadataLocationsStillEndsWithAWholeMirror() {
    rest.tables().edit(response -> response.remove("metadata-location"));
    Follower follower = caughtUp(MIRROR);
    orders.append(3);
    follower.pollThrough(FILE_ADDED);
    orders.append(1);
    follower.poll();
    assertMirrorIsWhole(follower);
  }
}
