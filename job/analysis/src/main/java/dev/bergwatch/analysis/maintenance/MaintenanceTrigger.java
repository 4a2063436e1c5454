package dev.bergwatch.analysis.maintenance;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.alerts.FeedGuard;
import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.analysis.feed.TableEnd;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceResolution.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The maintenance feed without Flink: table events and ticks go in, requests, resolutions and the
 * guard's alerts come out. One thread calls it, and no call waits for a catalog or for storage.
 */
public final class MaintenanceTrigger {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceTrigger.class);

  /** Two checks of a table are {@code settle} apart, or this much if that is less. */
  private static final long MAX_SPACING_MS = 30_000;

  /** How long a table's events must have paused, so that a backlog is checked once, at its end. */
  private static final long LULL_MS = 1000;

  private static final Backoff RETRY = new Backoff(2_000, 3_600_000);

  private final MaintenanceSettings settings;
  private final MaintenanceSettings.Limits limits;
  private final CandidateTracker tracker;
  private final MaintenanceStates states;
  private final LiveTables tables;
  private final FeedGuard guard;
  private final Consumer<Event> out;

  /** What the step under way has to emit. */
  private final List<Event> pending = new ArrayList<>();

  private final CheckScheduler scheduler;
  private final Map<String, Check> running = new LinkedHashMap<>();
  private boolean hurried;
  private final AtomicLong checks = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();

  private record Check(Future<MaintenancePlan> plan, long deadlineMs) {}

  public MaintenanceTrigger(
      MaintenanceSettings settings,
      WatchSettings watch,
      int subtasks,
      MaintenanceStates states,
      LiveTables tables,
      FeedGuard guard,
      Consumer<Event> out) {
    this.settings = settings;
    this.limits = settings.limits();
    this.tracker = new CandidateTracker(limits.partitions(), watch);

    this.scheduler = new CheckScheduler(limits.checksPerSecond() / subtasks);
    this.states = states;
    this.tables = tables;
    this.guard = guard;
    this.out = out;
  }

  /** Takes up a table from a checkpoint, perhaps under other settings. */
  public void restore(String tableId, long nowMs) {
    onTimer(
        tableId,
        nowMs,
        state -> {
          state.abandonCheck(limits.partitions());
          state.notBeforeMs = 0;
          state.failures = 0;
          noticeSettings(state, Wait.of(0, nowMs));
        });
  }

  /** Takes one of the {@link CandidateTracker#INPUTS}. */
  public void accept(Event event, long nowMs) {
    MaintenanceState known = states.get(event.tableId());
    if (event.type() == EventType.TABLE_DESCRIBED) {
      pending.clear();
      if (known != null
          && guard.run(
              Call.of(event, nowMs),
              out,
              () ->
                  new Requests(event.tableId(), known, nowMs, pending::add).describe(event.id()))) {
        pending.forEach(out);
      }
      return;
    }
    update(
        Call.of(event, nowMs),
        known,
        state -> note(event.tableId(), state, known == null, event.decode(), nowMs));
  }

  /** Takes in the checks that have ended, and starts those that are due and have room. */
  public void tick(long nowMs) {
    for (Map.Entry<String, Check> check : List.copyOf(running.entrySet())) {
      if (check.getValue().plan().isDone() || nowMs >= check.getValue().deadlineMs()) {
        onTimer(check.getKey(), nowMs, state -> finish(check.getKey(), state, nowMs));
      }
    }
    while (running.size() < limits.concurrentChecks()) {
      String tableId = scheduler.next(nowMs);
      if (tableId == null) {
        return;
      }
      onTimer(tableId, nowMs, state -> start(tableId, state, nowMs));
    }
  }

  /** No more events will come in this run, so there is no pause to wait for. */
  public void hurry(long nowMs) {
    hurried = true;
    for (String tableId : scheduler.tables()) {
      onTimer(
          tableId, nowMs, state -> state.notBeforeMs = state.failures == 0 ? 0 : state.notBeforeMs);
    }
  }

  /** Whether a check is running, or due as of the given time. */
  public boolean busy(long asOfMs) {
    return !running.isEmpty() || scheduler.anyDue(asOfMs);
  }

  public int tablesDue(long nowMs) {
    return scheduler.dueCount(nowMs);
  }

  public long checks() {
    return checks.get();
  }

  public long failures() {
    return failures.get();
  }

  private void onTimer(String tableId, long nowMs, Consumer<MaintenanceState> step) {
    MaintenanceState known = requireNonNull(states.get(tableId));
    update(
        new Call(tableId, known.key(), null, nowMs),
        known,
        state -> {
          step.accept(state);
          schedule(tableId, state, nowMs);
          return true;
        });
  }

  /** Runs a step on a copy of the table's state. The step says whether the table is to be kept. */
  private void update(
      Call call, @Nullable MaintenanceState known, Predicate<MaintenanceState> step) {
    String tableId = call.tableId();
    MaintenanceState state = known == null ? new MaintenanceState() : known.copy();
    boolean wasRunning = running.containsKey(tableId);
    AtomicBoolean kept = new AtomicBoolean();
    pending.clear();
    if (guard.run(call, out, () -> kept.set(step.test(state)))) {
      states.put(tableId, kept.get() ? state : null);
      pending.forEach(out);
    } else if (known != null
        && (call.event() == null || wasRunning != running.containsKey(tableId))) {
      // The table has lost its check or its place in the schedule.
      cancel(tableId, known);
      fail(known, "The feed failed", call.nowMs());
      states.put(tableId, known);
      scheduler.set(tableId, known.notBeforeMs, call.nowMs());
    }
  }

  private boolean note(
      String tableId, MaintenanceState state, boolean first, ChangeEvent event, long nowMs) {
    TableEnd end = TableEnd.of(event);
    // A gap in delivery can be about no table at all.
    if (end != null || (first && event.metadataFile() == null)) {
      endRequests(
          tableId, state, end == TableEnd.DROPPED ? Reason.TABLE_DROPPED : Reason.UNWATCHED, nowMs);
      scheduler.set(tableId, Long.MAX_VALUE, nowMs);
      return false;
    }
    if (first || !state.key().equals(event.table())) {
      cancel(tableId, state);
      state.catalog = event.catalog();
      state.subject = event.subject();
      state.notBeforeMs = 0;
      noticeSettings(state, Wait.of(event.time().toEpochMilli(), nowMs));
    }
    if (event.metadataFile() != null) {
      state.uuid = event.tableUuid();
      state.metadataFile = event.metadataFile();
    }
    tracker.note(state, event, nowMs);
    // Of those there may be a million more, and their snapshot's event follows.
    if (event.type() != EventType.PARTITION_PUBLISHED) {
      endIfOptedOut(tableId, state, nowMs);
      schedule(tableId, state, nowMs);
    }
    return true;
  }

  private void start(String tableId, MaintenanceState state, long nowMs) {
    endIfOptedOut(tableId, state, nowMs);
    Policy policy = policyOf(state);
    if (state.dueMs(policy, lullMs()) <= nowMs) {
      Future<MaintenancePlan> plan = tables.check(state, state.beginCheck(policy, lullMs(), nowMs));
      running.put(tableId, new Check(plan, nowMs + limits.checkTimeout().toMillis()));
    }
  }

  private void finish(String tableId, MaintenanceState state, long nowMs) {
    Future<MaintenancePlan> result = requireNonNull(running.remove(tableId)).plan();
    checks.incrementAndGet();

    try {
      if (result.cancel(true)) {
        fail(state, "It took longer than maintenance.check-timeout", nowMs);
      } else {
        apply(tableId, state, result.get(), nowMs);
      }
    } catch (ExecutionException e) {
      fail(state, Failures.describe(e), nowMs);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      state.abandonCheck(limits.partitions());
    }
  }

  private void apply(String tableId, MaintenanceState state, MaintenancePlan plan, long nowMs) {
    if (state.checking.whole != null) {
      plan.options()
          .problems()
          .forEach(problem -> LOG.warn("{}", Text.safe(state.key() + ": " + problem)));
    }
    if (state.failures > 0) {
      LOG.info("{} can be checked for maintenance again", Text.safe(state.key()));
    }
    if (plan.version().lastUpdatedMs() >= state.versionMs) {
      state.properties = plan.options().timing();
    }
    Policy policy = policyOf(state);
    new Requests(tableId, state, nowMs, pending::add)
        .reconcile(plan, policy, limits.openRequests());
    state.checking = new Candidates();
    state.failures = 0;
    state.reviewAtMs = Math.max(plan.reviewAtMs(), nowMs + policy.settleMs());
    state.notBeforeMs = hurried ? 0 : nowMs + Math.min(policy.settleMs(), MAX_SPACING_MS);
    endIfOptedOut(tableId, state, nowMs);
  }

  private void fail(MaintenanceState state, String cause, long nowMs) {
    failures.incrementAndGet();
    if (state.failures == 0) {
      LOG.warn(
          "Cannot check {} for maintenance, and will keep trying: {}",
          Text.safe(state.key()),
          cause);
    }
    state.abandonCheck(limits.partitions());
    state.notBeforeMs = nowMs + RETRY.delayMs(++state.failures);
  }

  private void cancel(String tableId, MaintenanceState state) {
    Check check = running.remove(tableId);
    if (check != null) {
      check.plan().cancel(true);
      state.abandonCheck(limits.partitions());
    }
  }

  private void endIfOptedOut(String tableId, MaintenanceState state, long nowMs) {

    if (!policyOf(state).enabled()) {
      endRequests(tableId, state, Reason.OPTED_OUT, nowMs);
    }
  }

  private void endRequests(String tableId, MaintenanceState state, Reason reason, long nowMs) {
    cancel(tableId, state);
    new Requests(tableId, state, nowMs, pending::add).resolveAll(reason);
    state.waiting = new Candidates();
    state.reviewAtMs = Long.MAX_VALUE;
  }

  /** Other settings may give another plan, on a table that will never commit again too. */
  private void noticeSettings(MaintenanceState state, Wait wait) {
    long hash =
        Fingerprint.of(
                settings.policyOf(state.key(), TableOptions.of(Map.of())),
                settings.sparkCatalogOf(state.key(), state.catalog),
                tracker.watch().tail().masking())
            .high();
    Set<Engine> engines = settings.enginesOf(state.key());
    // Without them the hash is an earlier release's, so that an upgrade checks no table again.
    if (!engines.isEmpty()) {
      hash = Fingerprint.of(hash, engines, settings.trinoCatalogOf(state.key(), "")).high();
    }
    if (hash != state.settingsHash) {
      state.settingsHash = hash;
      state.recheckWholeTable(wait);
    }
  }

  private void schedule(String tableId, MaintenanceState state, long nowMs) {
    long dueMs = Math.max(state.notBeforeMs, state.dueMs(policyOf(state), lullMs()));
    scheduler.set(tableId, running.containsKey(tableId) ? Long.MAX_VALUE : dueMs, nowMs);
  }

  private long lullMs() {
    return hurried ? 0 : LULL_MS;
  }

  private Policy policyOf(MaintenanceState state) {
    return settings.policyOf(state.key(), TableOptions.of(state.properties));
  }
}
