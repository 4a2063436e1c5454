package dev.bergwatch.connectors.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.source.reader.PollScheduler.Priority;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The polling budget, in simulated time. */
class PollSchedulerTest {
  private static final int SECONDS = 200;

  private final PollScheduler scheduler = new PollScheduler();
  private final Map<String, LongFunction<Priority>> priorities = new HashMap<>();
  private final Map<String, Long> polledAtMs = new HashMap<>();
  private final Map<String, Long> longestWaitMs = new HashMap<>();
  private int polls;

  @Test
  void withinTheBudgetEveryTableKeepsItsInterval() {
    List<String> tables = add(150, Priority.IDLE);
    run();
    assertThat(longestWait(tables)).isEqualTo(1_000);
  }

  @Test
  void beyondItIdleTablesYieldToActiveAndOverriddenOnes() {
    List<String> idle = add(10_000, Priority.IDLE);
    List<String> active = add(50, Priority.ACTIVE);
    List<String> overridden = add(10, Priority.OVERRIDDEN);
    run();
    assertThat(polls).isBetween(195 * SECONDS, 200 * SECONDS);
    assertThat(longestWait(overridden)).isEqualTo(1_000);
    assertThat(longestWait(active)).isLessThan(1_500);
    assertThat(longestWait(idle)).isLessThan(75_000);
  }

  @Test
  void idleTablesDoNotStarve() {
    List<String> idle = add(1_000, Priority.IDLE);
    add(1_000, Priority.ACTIVE);
    run();
    assertThat(longestWait(idle)).isLessThan(21_000);
  }

  @Test
  void overridesBeyondTheBudgetLeaveTheOthersAQuarterOfIt() {
    List<String> overridden = add(1_000, Priority.OVERRIDDEN);
    // Spread over the second, so that they never leave the budget time to refill.
    IntStream.range(0, 1_000)
        .forEach(i -> scheduler.add(overridden.get(i), Priority.OVERRIDDEN, i));
    List<String> idle = add(500, Priority.IDLE);
    run();
    assertThat(longestWait(overridden)).isEqualTo(1_000);
    assertThat(longestWait(idle)).isBetween(9_000L, 11_000L);
  }

  @Test
  void failingTablesAndIdleOnesDoNotStarveEachOther() {
    add(1_000, Priority.ACTIVE);
    List<String> idle = add(1_000, Priority.IDLE);
    List<String> failing = add(1_000, Priority.RETRYING);
    run();
    assertThat(longestWait(idle)).isLessThan(21_000);
    assertThat(longestWait(failing)).isLessThan(42_000);
  }

  @Test
  void aStormOfWakeUpsLeavesActiveAndIdleTablesTheirShare() {
    add(1_000, Priority.WOKEN);
    List<String> idle = add(1_000, Priority.IDLE);
    List<String> active = add(1_000, Priority.ACTIVE);
    run();
    assertThat(polls).isLessThanOrEqualTo(200 * SECONDS);
    assertThat(longestWait(idle)).isLessThan(21_000);
    assertThat(longestWait(active)).isLessThan(21_000);
  }

  @Test
  void aSweptTableIsPolledOnceAnHourUnlessSweepsFail() {
    scheduler.setRate(200);
    scheduler.setSweeping(true);
    add(2, Priority.SWEPT);
    assertThat(scheduler.next(3_599_000, true)).isNull();
    assertThat(scheduler.next(3_600_000, true)).isNotNull();
    assertThat(scheduler.next(3_600_000, true)).isNull();
    scheduler.setSweeping(false);
    assertThat(scheduler.next(3_600_000, true)).isNotNull();
  }

  @Test
  void tablesThatChangeOnceSoonGiveTheirPollsBack() {
    List<String> idle = add(10_000, Priority.IDLE);
    add(50, Priority.ACTIVE);
    Activity once = new Activity();
    once.changed(1, 0);
    add("touched", 100, nowMs -> once.isActive(nowMs) ? Priority.ACTIVE : Priority.IDLE);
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

  private List<String> add(int count, Priority priority) {
    return add(priority.name(), count, nowMs -> priority);
  }

  private List<String> add(String prefix, int count, LongFunction<Priority> priorityAt) {
    List<String> ids = IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    for (String id : ids) {
      priorities.put(id, priorityAt);
      scheduler.add(id, priorityAt.apply(0), 0);
    }
    return ids;
  }

  private void run() {
    scheduler.setRate(200);
    for (long nowMs = 0; nowMs < SECONDS * 1_000; nowMs += 20) {
      for (String id = scheduler.next(nowMs, true); id != null; id = scheduler.next(nowMs, true)) {
        polls++;
        longestWaitMs.merge(id, nowMs - polledAtMs.getOrDefault(id, 0L), Math::max);
        polledAtMs.put(id, nowMs);
        scheduler.add(id, priorities.get(id).apply(nowMs), nowMs + 1_000);
      }
    }
  }

  private long longestWait(List<String> ids) {
    return ids.stream()
        .mapToLong(id -> longestWaitMs.getOrDefault(id, Long.MAX_VALUE))
        .max()
        .orElseThrow();
  }
}
