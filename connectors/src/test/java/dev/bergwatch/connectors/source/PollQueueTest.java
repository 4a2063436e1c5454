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
class PollQueueTest {
  private static final int SECONDS = 200;

  private final PollQueue queue = new PollQueue(0);
  private final Map<WatchedTable, Long> longestWaitMs = new HashMap<>();
  private int polls;

  @Test
  void withinTheBudgetEveryTableKeepsItsInterval() {
    List<WatchedTable> tables = add("idle", 150, table -> {});
    run();
    assertThat(longestWait(tables)).isEqualTo(1_000);
  }

  @Test
  void beyondItIdleTablesYieldToActiveAndExemptOnes() {
    List<WatchedTable> idle = add("idle", 10_000, table -> {});
    List<WatchedTable> active = add("active", 50, PollQueueTest::keepsChanging);
    List<WatchedTable> exempt = add("exempt", 10, table -> table.exempt = true);
    run();
    assertThat(polls).isBetween(195 * SECONDS, 200 * SECONDS);
    assertThat(longestWait(exempt)).isEqualTo(1_000);
    assertThat(longestWait(active)).isLessThan(1_500);
    assertThat(longestWait(idle)).isLessThan(75_000);
  }

  @Test
  void idleTablesDoNotStarve() {
    List<WatchedTable> idle = add("idle", 1_000, table -> {});
    add("active", 1_000, PollQueueTest::keepsChanging);
    run();
    assertThat(longestWait(idle)).isLessThan(21_000);
  }

  @Test
  void tablesThatChangeOnceSoonGiveTheirPollsBack() {
    List<WatchedTable> idle = add("idle", 10_000, table -> {});
    add("active", 50, PollQueueTest::keepsChanging);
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

  private static void keepsChanging(WatchedTable table) {
    table.activity.changed(2, 0);
  }

  private List<WatchedTable> add(String prefix, int count, Consumer<WatchedTable> kind) {
    List<WatchedTable> tables = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Cursor cursor =
          Cursor.before(
              prefix + i, TableName.parse("lake", "db." + prefix + i), null, Origin.REPLAY);
      WatchedTable table =
          new WatchedTable(new TableSplit(cursor, Standing.NEW, 0), Watch.ALL, () -> Instant.EPOCH);
      kind.accept(table);
      queue.add(table, 0);
      tables.add(table);
    }
    return tables;
  }

  private void run() {
    for (long nowMs = 0; nowMs < SECONDS * 1_000; nowMs += 20) {
      queue.refill(200, nowMs);
      for (WatchedTable table = queue.next(nowMs, true);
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

  private long longestWait(List<WatchedTable> tables) {
    return tables.stream()
        .mapToLong(table -> longestWaitMs.getOrDefault(table, Long.MAX_VALUE))
        .max()
        .orElseThrow();
  }
}
