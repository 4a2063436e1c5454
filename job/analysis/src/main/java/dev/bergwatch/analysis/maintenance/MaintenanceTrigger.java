package dev.bergwatch.analysis.maintenance;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceResolution.Reason;
import dev.bergwatch.model.event.TableRenamed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The maintenance feed without Flink: table events and ticks go in, requests and resolutions come
 * out. One thread calls it, and no call waits for a catalog or for storage.
 */
public final class MaintenanceTrigger {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceTrigger.class);

  /** Two checks of a table are {@code settle} apart, or this much if that is less. */
  private static final long MAX_SPACING_MS = 30_000;

  /** How long a table's events must have paused, so that a backlog is checked once, at its end. */
  private static final long LULL_MS = 1000;

  private static final long FIRST_RETRY_MS = 2_000;
  private static final long LAST_RETRY_MS = 3_600_000;

  private final MaintenanceSettings settings;
  private final MaintenanceSettings.Limits limits;
  private final CandidateTracker nominator;
  private final MaintenanceStates ledgers;
  private final LiveTables tables;
  private final Consumer<Event> out;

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
      Consumer<Event> out) {
    this.settings = settings;
    this.limits = settings.limits();
    this.nominator = new CandidateTracker(limits.partitions(), watch);

    this.agenda = new CheckScheduler(limits.checksPerSecond() / subtasks);
    this.ledgers = ledgers;
    this.tables = tables;
    this.out = out;
  }

  /** Takes up a table from a checkpoint, perhaps under other settings. It emits nothing. */
  public void restore(String tableId, long nowMs) {
    MaintenanceState ledger = requireNonNull(ledgers.get(tableId));
    ledger.abandonCheck(limits.partitions());
    ledger.notBeforeMs = 0;
    ledger.failures = 0;
    noticeSettings(ledger, Wait.of(0, nowMs));
    schedule(tableId, ledger, nowMs);
  }

  public void accept(Event event, long nowMs) {
    if (!CandidateTracker.reads(event.type())) {
      return;
    }
    String tableId = event.tableId();
    ChangeEvent change = event.decode();
    MaintenanceState known = ledgers.get(tableId);
    Reason end = endOf(change);
    // A gap in delivery can be about no table at all.
    if (known == null && (end != null || change.metadataFile() == null)) {
      return;
    }
    MaintenanceState ledger = known == null ? new MaintenanceState() : known;
    if (end != null) {
      cancel(tableId, ledger);
      new Requests(tableId, ledger, nowMs, out).resolveAll(end);
      agenda.set(tableId, Long.MAX_VALUE, nowMs);
      ledgers.remove(tableId);
      return;
    }
    if (known == null || !ledger.key().equals(change.table())) {
      cancel(tableId, ledger);
      ledger.catalog = change.catalog();
      ledger.subject = change.subject();
      ledger.notBeforeMs = 0;
      noticeSettings(ledger, Wait.of(change.time().toEpochMilli(), nowMs));
    }
    if (change.metadataFile() != null) {
      ledger.uuid = change.tableUuid();
      ledger.metadataFile = change.metadataFile();
    }
    nominator.note(ledger, change, nowMs);
    if (event.type() == EventType.PARTITION_PUBLISHED) {
      ledgers.put(tableId, ledger); // There may be a million more; their snapshot's event follows.
    } else {
      endIfOptedOut(tableId, ledger, nowMs);
      schedule(tableId, ledger, nowMs);
    }
  }

  /** Takes in the checks that have ended, and starts those that are due and have room. */
  public void tick(long nowMs) {
    for (Map.Entry<String, Check> check : List.copyOf(running.entrySet())) {
      if (check.getValue().verdict().isDone() || nowMs >= check.getValue().deadlineMs()) {
        finish(check.getKey(), check.getValue().verdict(), nowMs);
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
      MaintenanceState ledger = requireNonNull(ledgers.get(tableId));
      if (ledger.failures == 0) {
        ledger.notBeforeMs = 0;
      }
      schedule(tableId, ledger, nowMs);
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

  private void start(String tableId, long nowMs) {
    MaintenanceState ledger = requireNonNull(ledgers.get(tableId));
    endIfOptedOut(tableId, ledger, nowMs);
    Policy policy = policyOf(ledger);
    if (ledger.dueMs(policy, lullMs()) <= nowMs) {
      PlanScope question = ledger.beginCheck(policy, lullMs(), nowMs);
      running.put(
          tableId,
          new Check(tables.ask(ledger, question), nowMs + limits.checkTimeout().toMillis()));
    }
    schedule(tableId, ledger, nowMs);
  }

  private void finish(String tableId, Future<MaintenancePlan> result, long nowMs) {
    MaintenanceState ledger = requireNonNull(ledgers.get(tableId));
    running.remove(tableId);
    checks.incrementAndGet();
    MaintenancePlan verdict = null;
    try {
      if (result.cancel(true)) {
        fail(ledger, "It took longer than maintenance.check-timeout", nowMs);
      } else {
        verdict = result.get();
      }
    } catch (ExecutionException e) {
      fail(ledger, Failures.describe(e), nowMs);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      ledger.abandonCheck(limits.partitions());
    }
    if (verdict != null) {
      apply(tableId, ledger, verdict, nowMs);
    }
    schedule(tableId, ledger, nowMs);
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
    new Requests(tableId, ledger, nowMs, out).reconcile(verdict, policy, limits.openRequests());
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
    ledger.notBeforeMs =
        nowMs + Math.min(LAST_RETRY_MS, FIRST_RETRY_MS << Math.min(ledger.failures++, 20));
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
      cancel(tableId, ledger);
      new Requests(tableId, ledger, nowMs, out).resolveAll(Reason.OPTED_OUT);
      ledger.waiting = new Candidates();
      ledger.reviewAtMs = Long.MAX_VALUE;
    }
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
    ledgers.put(tableId, ledger);
    long dueMs = Math.max(ledger.notBeforeMs, ledger.dueMs(policyOf(ledger), lullMs()));
    agenda.set(tableId, running.containsKey(tableId) ? Long.MAX_VALUE : dueMs, nowMs);
  }

  private long lullMs() {
    return hurried ? 0 : LULL_MS;
  }

  private Policy policyOf(MaintenanceState ledger) {
    return settings.policyOf(ledger.key(), TableOptions.of(ledger.properties));
  }

  private static @Nullable Reason endOf(ChangeEvent event) {
    return switch (event.type()) {
      case TABLE_DROPPED -> Reason.TABLE_DROPPED;
      case TABLE_RELEASED -> Reason.UNWATCHED;
      case TABLE_RENAMED -> event.data(TableRenamed.class).watched() ? null : Reason.UNWATCHED;
      default -> null;
    };
  }
}
