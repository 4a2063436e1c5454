package dev.bergwatch.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.chaos.Writers;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SeaweedFS as catalog and store. {@code .ci/checks/21-seaweedfs} starts it and runs this. */
class SeaweedFsTrial {
  private static final Set<EventType> OF_FEEDS =
      Set.of(EventType.ALERT_RAISED, EventType.ALERT_RESOLVED);

  private final Lake lake =
      new Lake(
          Map.of(
              "type", "rest",
              "uri", "http://127.0.0.1:8181",
              "prefix", "lake",
              "s3.endpoint", "http://127.0.0.1:8333",
              "s3.path-style-access", "true",
              "s3.access-key-id", "reader",
              "s3.secret-access-key", "reader-secret",
              "client.region", "us-east-1"),
          Map.of("s3.access-key-id", "writer", "s3.secret-access-key", "writer-secret"));

  @TempDir Path folder;

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void reportsEveryCommitWhileRunningAndAfterAStop() {
    Writers writers = new Writers(lake, 4, 1);
    IntStream.range(0, 10).forEach(i -> writers.commit());
    String yaml = yaml("sales");
    Invocation.of("check", "--config", RunningJob.configuration(folder, yaml)).succeeded();

    List<ChangeEvent> events = new ArrayList<>();
    try (RunningJob job = RunningJob.start(folder, yaml)) {
      IntStream.range(0, 20).forEach(i -> writers.commit());
      job.awaitPrinted(EventType.VERSION_COMPLETED, writers.ledger().versions());
      job.stop();
      events.addAll(ofTables(job));
    }
    IntStream.range(0, 20).forEach(i -> writers.commit());
    events.addAll(ofTables(RunningJob.once(folder, yaml)));

    writers.ledger().assertMatches(events, Topic.FILES);
  }

  @Test
  void aDeletedFileIsAGapAndADropIsReported() {
    TestTable people = lake.create("hr.people");
    people.append(1);
    people.table().io().deleteFile(people.table().currentSnapshot().manifestListLocation());

    try (RunningJob job = RunningJob.start(folder, yaml("hr"))) {
      assertThat(job.awaitPrinted(EventType.GAP_DETECTED, 1))
          .extracting(gap -> gap.data(Gap.class).reason())
          .containsOnly(Gap.Reason.FILES_UNAVAILABLE);
      lake.drop("hr.people");
      assertThat(job.awaitPrinted(EventType.TABLE_DROPPED, 1))
          .extracting(ChangeEvent::subject)
          .containsExactly("hr.people");
    }
  }

  private String yaml(String namespace) {
    return lake.yaml()
        + RunningJob.QUICK_WATCH
        + """
          start: earliest
          include: [lake.%s.*]
        maintenance: {enabled: false}
        """
            .formatted(namespace);
  }

  private static List<ChangeEvent> ofTables(RunningJob job) {
    return job.printed().stream().filter(event -> !OF_FEEDS.contains(event.type())).toList();
  }
}
