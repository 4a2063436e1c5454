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
  private final CandidateTracker nominator;
  private final MaintenanceStates ledgers;
  private final LiveTables tables;
  private final FeedGuard guard;
  private final Consumer<Event> out;

  /** What the step under way has to emit. */
  private final List<Event> pending = new ArrayList<>();

  private final CheckScheduler agenda;
  private final Map<String, Check> running = new LinkedHashMap<>();
  private boolean hurried;
  private final AtomicLong checks = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();

  private record Check(Future<MaintenancePlan> verdict, long deadlineMs) {}

  public MaintenanceTrigger(
      MaintenanceSettings settings,
      WatchSettings watch,
      int subtasks,
      MaintenanceStates ledgers,
      LiveTables tables,
      FeedGuard guard,
      Consumer<Event> out) {
    this.settings = settings;
    this.limits = settings.limits();
    this.nominator = new CandidateTracker(limits.partitions(), watch);

    this.agenda = new CheckScheduler(limits.checksPerSecond() / subtasks);
    this.ledgers = ledgers;
    this.tables = tables;
    this.guard = guard;
    this.out = out;
  }

  /** Takes up a table from a checkpoint, perhaps under other settings. */
  public void restore(String tableId, long nowMs) {
    onTimer(
        tableId,
        nowMs,
        ledger -> {
          ledger.abandonCheck(limits.partitions());
          ledger.notBeforeMs = 0;
          ledger.failures = 0;
          noticeSettings(ledger, Wait.of(0, nowMs));
        });
  }

  /** Takes one of the {@link CandidateTracker#INPUTS}. */
  public void accept(Event event, long nowMs) {
    MaintenanceState known = ledgers.get(event.tableId());
    update(
        Call.of(event, nowMs),
        known,
        ledger -> note(event.tableId(), ledger, known == null, event.decode(), nowMs));
  }

  /** Takes in the checks that have ended, and starts those that are due and have room. */
  public void tick(long nowMs) {
    for (Map.Entry<String, Check> check : List.copyOf(running.entrySet())) {
      if (check.getValue().verdict().isDone() || nowMs >= check.getValue().deadlineMs()) {
        onTimer(check.getKey(), nowMs, ledger -> finish(check.getKey(), ledger, nowMs));
      }
    }
    String tableId;
    while (running.size() < limits.concurrentChecks() && (tableId = agenda.next(nowMs)) != null) {
      start(tableId, nowMs);
    }
  }

  /** No more events will come in this run, so there is no pause to wait for. */
  public void hurry(long nowMs) {
    hurried = true;
    for (String tableId : agenda.tables()) {
      onTimer(
          tableId,
          nowMs,
          ledger -> ledger.notBeforeMs = ledger.failures == 0 ? 0 : ledger.notBeforeMs);
    }
  }

  /** Whether a check is running, or due as of the given time. */
  public boolean busy(long asOfMs) {
    return !running.isEmpty() || agenda.anyDue(asOfMs);
  }

  public int tablesDue(long nowMs) {
    return agenda.dueCount(nowMs);
  }

  public long checks() {
    return checks.get();
  }

  public long failures() {
    return failures.get();
  }

  private void onTimer(String tableId, long nowMs, Consumer<MaintenanceState> step) {
    MaintenanceState known = requireNonNull(ledgers.get(tableId));
    update(
        new Call(tableId, known.key(), null, nowMs),
        known,
        ledger -> {
          step.accept(ledger);
          schedule(tableId, ledger, nowMs);
          return true;
        });
  }

  /** Runs a step on a copy of the table's state. The step says whether the table is to be kept. */
  private void update(
      Call call, @Nullable MaintenanceState known, Predicate<MaintenanceState> step) {
    String tableId = call.tableId();
    MaintenanceState ledger = known == null ? new MaintenanceState() : known.copy();
    boolean wasRunning = running.containsKey(tableId);
    AtomicBoolean kept = new AtomicBoolean();
    pending.clear();
    if (guard.run(call, out, () -> kept.set(step.test(ledger)))) {
      ledgers.put(tableId, kept.get() ? ledger : null);
      pending.forEach(out);
    } else if (known != null
        && (call.event() == null || wasRunning != running.containsKey(tableId))) {
      // The table has lost its check or its place in the schedule.
      cancel(tableId, known);
      fail(known, "The feed failed", call.nowMs());
      ledgers.put(tableId, known);
      agenda.set(tableId, known.notBeforeMs, call.nowMs());
    }
  }

  private boolean note(
      String tableId, MaintenanceState ledger, boolean first, ChangeEvent event, long nowMs) {
    TableEnd end = TableEnd.of(event);
    // A gap in delivery can be about no table at all.
    if (end != null || (first && event.metadataFile() == null)) {
      endRequests(
          tableId,
          ledger,
          end == TableEnd.DROPPED ? Reason.TABLE_DROPPED : Reason.UNWATCHED,
          nowMs);
      agenda.set(tableId, Long.MAX_VALUE, nowMs);
      return false;
    }
    if (first || !ledger.key().equals(event.table())) {
      cancel(tableId, ledger);
      ledger.catalog = event.catalog();
      ledger.subject = event.subject();
      ledger.notBeforeMs = 0;
      noticeSettings(ledger, Wait.of(event.time().toEpochMilli(), nowMs));
    }
    if (event.metadataFile() != null) {
      ledger.uuid = event.tableUuid();
      ledger.metadataFile = event.metadataFile();
    }
    nominator.note(ledger, event, nowMs);
    // Of those there may be a million more, and their snapshot's event follows.
    if (event.type() != EventType.PARTITION_PUBLISHED) {
      endIfOptedOut(tableId, ledger, nowMs);
      schedule(tableId, ledger, nowMs);
    }
    return true;
  }

  private void start(String tableId, long nowMs) {
    onTimer(
        tableId,
        nowMs,
        ledger -> {
          endIfOptedOut(tableId, ledger, nowMs);
          Policy policy = policyOf(ledger);
          if (ledger.dueMs(policy, lullMs()) <= nowMs) {
            PlanScope question = ledger.beginCheck(policy, lullMs(), nowMs);
            running.put(
                tableId,
                new Check(tables.ask(ledger, question), nowMs + limits.checkTimeout().toMillis()));
          }
        });
  }

  private void finish(String tableId, MaintenanceState ledger, long nowMs) {
    Future<MaintenancePlan> result = requireNonNull(running.remove(tableId)).verdict();
    checks.incrementAndGet();

    try {
      if (result.cancel(true)) {
        fail(ledger, "It took longer than maintenance.check-timeout", nowMs);
      } else {
        apply(tableId, ledger, result.get(), nowMs);
      }
    } catch (ExecutionException e) {
      fail(ledger, Failures.describe(e), nowMs);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      ledger.abandonCheck(limits.partitions());
    }
  }

  private void apply(String tableId, MaintenanceState ledger, MaintenancePlan verdict, long nowMs) {
    if (ledger.checking.whole != null) {
      verdict
          .options()
          .problems()
          .forEach(problem -> LOG.warn("{}", Text.safe(ledger.key() + ": " + problem)));
    }
    if (ledger.failures > 0) {
      LOG.info("{} can be checked for maintenance again", Text.safe(ledger.key()));
    }
    if (verdict.version().lastUpdatedMs() >= ledger.versionMs) {
      ledger.properties = verdict.options().timing();
    }
    Policy policy = policyOf(ledger);
    new Requests(tableId, ledger, nowMs, pending::add)
        .reconcile(verdict, policy, limits.openRequests());
    ledger.checking = new Candidates();
    ledger.failures = 0;
    ledger.reviewAtMs = Math.max(verdict.reviewAtMs(), nowMs + policy.settleMs());
    ledger.notBeforeMs = hurried ? 0 : nowMs + Math.min(policy.settleMs(), MAX_SPACING_MS);
    endIfOptedOut(tableId, ledger, nowMs);
  }

  private void fail(MaintenanceState ledger, String cause, long nowMs) {
    failures.incrementAndGet();
    if (ledger.failures == 0) {
      LOG.warn(
          "Cannot check {} for maintenance, and will keep trying: {}",
          Text.safe(ledger.key()),
          cause);
    }
    ledger.abandonCheck(limits.partitions());
    ledger.notBeforeMs = nowMs + RETRY.delayMs(++ledger.failures);
  }

  private void cancel(String tableId, MaintenanceState ledger) {
    Check check = running.remove(tableId);
    if (check != null) {
      check.verdict().cancel(true);
      ledger.abandonCheck(limits.partitions());
    }
  }

  private void endIfOptedOut(String tableId, MaintenanceState ledger, long nowMs) {

    if (!policyOf(ledger).enabled()) {
      endRequests(tableId, ledger, Reason.OPTED_OUT, nowMs);
    }
  }

  private void endRequests(String tableId, MaintenanceState ledger, Reason reason, long nowMs) {
    cancel(tableId, ledger);
    new Requests(tableId, ledger, nowMs, pending::add).resolveAll(reason);
    ledger.waiting = new Candidates();
    ledger.reviewAtMs = Long.MAX_VALUE;
  }

  /** Other settings may give another verdict, on a table that will never commit again too. */
  private void noticeSettings(MaintenanceState ledger, Wait wait) {
    long hash =
        Fingerprint.of(
                settings.policyOf(ledger.key(), TableOptions.of(Map.of())),
                settings.sparkCatalogOf(ledger.key(), ledger.catalog),
                nominator.watch().tail().masking())
            .high();
    if (hash != ledger.settingsHash) {
      ledger.settingsHash = hash;
      ledger.waiting.addWhole(wait);
      ledger.recheck(target -> true);
    }
  }

  private void schedule(String tableId, MaintenanceState ledger, long nowMs) {
    long dueMs = Math.max(ledger.notBeforeMs, ledger.dueMs(policyOf(ledger), lullMs()));
    agenda.set(tableId, running.containsKey(tableId) ? Long.MAX_VALUE : dueMs, nowMs);
  }

  private long lullMs() {
    return hurried ? 0 : LULL_MS;
  }

  private Policy policyOf(MaintenanceState ledger) {
    return settings.policyOf(ledger.key(), TableOptions.of(ledger.properties));
  }
}
