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
    List<WatchedTable> active = add("active", 50, table -> table.activeUntilMs = Long.MAX_VALUE);
    List<WatchedTable> exempt = add("exempt", 10, table -> table.exempt = true);
    run();
    assertThat(polls).isBetween(195 * SECONDS, 201 * SECONDS);
    assertThat(longestWait(exempt)).isEqualTo(1_000);
    assertThat(longestWait(active)).isLessThan(1_500);
    assertThat(longestWait(idle)).isLessThan(75_000);
  }

  @Test
  void idleTablesDoNotStarve() {
    List<WatchedTable> idle = add("idle", 1_000, table -> {});
    add("active", 1_000, table -> table.activeUntilMs = Long.MAX_VALUE);
    run();
    assertThat(longestWait(idle)).isLessThan(21_000);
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
