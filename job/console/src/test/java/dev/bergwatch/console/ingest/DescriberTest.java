package dev.bergwatch.console.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.console.ConsoleFixture;
import dev.bergwatch.console.TableEvents;
import dev.bergwatch.console.store.Latest;
import dev.bergwatch.model.event.CommandCompleted;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DescriberTest extends ConsoleFixture {
  private final TableEvents orders = new TableEvents("db.orders");
  private final TableEvents other = new TableEvents("db.other");
  private final List<String> asked = new ArrayList<>();
  private Describer describer;

  @BeforeEach
  void createDescriber() {
    describer = describer(this::ask);
  }

  private Describer describer(Supplier<String> describe) {
    return new Describer(
        console.store,
        () -> console.database.read(handle -> Latest.job(handle, console.now, Duration.ZERO)),
        describe,
        () -> console.now);
  }

  @Test
  void afterALossTheJobsDescriptionMendsRenamesAndDrops() {
    console.send(orders.created(), orders.set("kept", "1"), other.created());
    console.lose(Topic.CHANGES);
    review(1);
    assertThat(describer.state()).contains("has asked");
    assertThat(console.all("tables", "/confirmed")).containsOnly("false");

    orders.renamed("db.sales");
    console.send(accepted(), orders.request(EventType.MAINTENANCE_DESCRIBED, 1));
    console.send(orders.baseline(EventType.TABLE_DESCRIBED, Map.of("owner", "me")));
    review(1);

    assertThat(asked).hasSize(1);
    assertThat(describer.state()).isNull();
    assertThat(console.all("tables?value=me", "/table")).containsExactly("lake.db.sales");
    assertThat(console.all("tables?show=gone", "/table")).containsExactly("lake.db.other");
    assertThat(console.page("/changes?table=lake.db.sales&property=kept"))
        .containsSubsequence("The console fell behind", "set kept = 1");
  }

  @Test
  void aJobThatDoesNotAnswerIsAskedAgainAfterAWhile() {
    console.lose(Topic.CHANGES);
    IntStream.range(0, 8).forEach(minute -> review(0));

    assertThat(asked).hasSize(2);
  }

  @Test
  void aLastingDifferenceFromTheHeartbeatsIsAskedAboutOnce() {
    console.send(orders.created());
    review(2);
    assertThat(asked).isEmpty();
    IntStream.range(0, 3).forEach(minute -> review(2));
    assertThat(asked).hasSize(1);

    console.send(accepted(), orders.baseline(EventType.TABLE_DESCRIBED, Map.of()));
    IntStream.range(0, 10).forEach(minute -> review(2));

    assertThat(asked).hasSize(1);
    assertThat(console.all("tables", "/table")).containsExactly("lake.db.orders");
  }

  @Test
  void aConsoleThatMayNotAskKeepsWhatItKnows() {
    describer =
        describer(
            () -> {
              throw new SetupException("Not authorized", "Grant it");
            });
    console.send(orders.created());

    IntStream.range(0, 5).forEach(minute -> review(2));

    assertThat(describer.state()).contains("Not authorized");
    assertThat(console.all("tables", "/confirmed")).containsExactly("true");
  }

  @Test
  void aDescriptionThatWasNotNeededUndoesNoChange() {
    console.send(orders.created(), orders.set("owner", "new"));
    console.send(orders.baseline(EventType.TABLE_DESCRIBED, Map.of("owner", "old")));

    assertThat(console.all("tables", "/property_value")).containsExactly("new");
  }

  /** A minute passes, and a heartbeat counts so many tables. */
  private void review(int tablesWatched) {
    console.now = console.now.plusSeconds(60);
    console.send(TableEvents.heartbeat(console.now, tablesWatched));
    describer.review(true);
  }

  private String ask() {
    asked.add(Fingerprint.of(asked.size()).toString());
    return Iterables.getLast(asked);
  }

  private Event accepted() {
    String id = Iterables.getLast(asked);
    return EventScope.ofJob("command", console.now.toEpochMilli(), id)
        .event(
            EventType.COMMAND_COMPLETED,
            new CommandCompleted(
                id,
                CommandCompleted.Kind.DESCRIBE,
                CommandCompleted.Status.ACCEPTED,
                "",
                "console",
                null));
  }
}
