package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.PropertyChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AlertGroupingTest extends LakeTest {
  private static final long MINUTE = 60_000;

  @Test
  void theFirstLeavesAtOnceAndRepeatsFollowWithTheirCount() {
    Watched watched = watch("");
    for (int i = 0; i < 4; i++) {
      orders.set("gc.enabled", "false");
      orders.set("gc.enabled", "true");
    }
    assertThat(watched.poll())
        .extracting(Alert::after, Alert::count)
        .containsExactly(tuple("false", 1), tuple("true", 1));
    assertThat(watched.pass(Duration.ofMinutes(4))).isEmpty();
    assertThat(watched.pass(Duration.ofMinutes(1)))
        .extracting(Alert::after, Alert::count)
        .containsExactlyInAnyOrder(tuple("false", 3), tuple("true", 3));
    assertThat(watched.pass(Duration.ofMinutes(5))).isEmpty();
    assertThat(watched.state.grouping.nextEndMs()).isEmpty();
  }

  @Test
  void aBacklogFoldsByCommitTime() {
    Watched watched = watch("");
    List<Alert> alerts =
        LongStream.of(0, 1, 2, 6, 60)
            .boxed()
            .flatMap(minute -> watched.accept(change(watched, minute * MINUTE, "same")).stream())
            .toList();
    assertThat(alerts).extracting(Alert::count).containsExactly(1, 2, 1, 1);
  }

  @Test
  void matchesThatSayDifferentThingsAreNotRepeats() {
    Watched watched =
        watch(
            """
        rules: {name: by-hand, when: 'type == "bergwatch.snapshot.published"', message: "{{ data.writer.user }} wrote"}
        """);
    for (String user : List.of("etl", "dbt", "etl")) {
      TestTable.commit(
          orders.table().newAppend().set("trino_user", user), orders.newFiles("eu", 1));
    }
    List<Alert> alerts = watched.poll();
    assertThat(alerts).extracting(Alert::message).containsExactly("etl wrote", "dbt wrote");
    assertThat(alerts).extracting(Alert::alertId).doesNotHaveDuplicates();
  }

  @Test
  void stateIsBoundedAndNoOccurrenceIsLost() {
    Watched watched = watch("");
    List<Alert> alerts = new ArrayList<>();
    IntStream.range(0, 300)
        .forEach(i -> alerts.addAll(watched.accept(change(watched, i, "value " + i / 2))));
    assertThat(alerts.stream().map(Alert::after).distinct()).hasSize(150);
    assertThat(alerts).hasSize(300 - AlertGrouping.MAX_WINDOWS);
    alerts.addAll(watched.notice(EventType.TABLE_RELEASED, new NoData()));
    assertThat(alerts.stream().mapToInt(Alert::count).sum()).isEqualTo(300);
    assertThat(watched.state.worthKeeping()).isFalse();
  }

  private static Event change(Watched watched, long afterMs, String value) {
    return new EventScope(
            "id", "lake", "sales.orders", null, null, watched.nowMs + afterMs, "at " + afterMs)
        .event(
            EventType.PROPERTY_CHANGED,
            new PropertyChange("write.data.path", PropertyChange.Kind.UPDATED, "x", value, false));
  }
}
