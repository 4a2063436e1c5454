package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Origin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The polling budget, in simulated time. */
class PollSchedulerTest {
  private static final int SECONDS = 200;

  private final PollScheduler queue = new PollScheduler(0);
  private final Map<TableSplitState, Long> longestWaitMs = new HashMap<>();
  private int polls;

  @Test
  void withinTheBudgetEveryTableKeepsItsInterval() {
    List<TableSplitState> tables = add("idle", 150, table -> {});
    run();
    assertThat(longestWait(tables)).isEqualTo(1_000);
  }

  @Test
  void beyondItIdleTablesYieldToActiveAndExemptOnes() {
    List<TableSplitState> idle = add("idle", 10_000, table -> {});
    List<TableSplitState> active = add("active", 50, PollSchedulerTest::keepsChanging);
    List<TableSplitState> exempt = add("exempt", 10, table -> table.exempt = true);
    run();
    assertThat(polls).isBetween(195 * SECONDS, 200 * SECONDS);
    assertThat(longestWait(exempt)).isEqualTo(1_000);
    assertThat(longestWait(active)).isLessThan(1_500);
    assertThat(longestWait(idle)).isLessThan(75_000);
  }

  @Test
  void idleTablesDoNotStarve() {
    List<TableSplitState> idle = add("idle", 1_000, table -> {});
    add("active", 1_000, PollSchedulerTest::keepsChanging);
    run();
    assertThat(longestWait(idle)).isLessThan(21_000);
  }

  @Test
  void tablesThatChangeOnceSoonGiveTheirPollsBack() {
    List<TableSplitState> idle = add("idle", 10_000, table -> {});
    add("active", 50, PollSchedulerTest::keepsChanging);
    add("touched", 100, table -> table.activity.changed(1, 0));
    run();
    assertThat(longestWait(idle)).isLessThan(85_000);
  }

  @Test
  void aSecondChangeWithinMinutesKeepsATableActive() {
    Activity activity = new Activity();
    activity.changed(1, 0);
    assertThat(activity.isActive(60_000)).isFalse();
    activity.changed(1, 120_000);
    assertThat(activity.isActive(400_000)).isTrue();
    assertThat(activity.isActive(500_000)).isFalse();
  }

  private static void keepsChanging(TableSplitState table) {
    table.activity.changed(2, 0);
  }

  private List<TableSplitState> add(String prefix, int count, Consumer<TableSplitState> kind) {
    List<TableSplitState> tables = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Cursor cursor =
          Cursor.before(
              prefix + i, TableName.parse("lake", "db." + prefix + i), null, Origin.REPLAY);
      TableSplitState table =
          new TableSplitState(
              new TableSplit(cursor, TableStatus.NEW, 0), WatchSettings.ALL, () -> Instant.EPOCH);
      kind.accept(table);
      queue.add(table, 0);
      tables.add(table);
    }
    return tables;
  }

  private void run() {
    for (long nowMs = 0; nowMs < SECONDS * 1_000; nowMs += 20) {
      queue.refill(200, nowMs);
      for (TableSplitState table = queue.next(nowMs, true);
          table != null;
          table = queue.next(nowMs, true)) {
        polls++;
        longestWaitMs.merge(table, nowMs - table.polledAtMs, Math::max);
        table.polledAtMs = nowMs;
        table.dueMs = nowMs + 1_000;
        queue.add(table, nowMs);
      }
    }
  }

  private long longestWait(List<TableSplitState> tables) {
    return tables.stream()
        .mapToLong(table -> longestWaitMs.getOrDefault(table, Long.MAX_VALUE))
        .max()
        .orElseThrow();
  }
}
