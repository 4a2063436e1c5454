package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.detect.BulkDetector;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.detect.Sweep;
import dev.bergwatch.connectors.detect.SweepPace;
import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.split.HintBatch;
import dev.bergwatch.connectors.storage.Failures;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sweeps one catalog again and again, on the pool. For the coordinator's thread. */
final class SweepLoop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SweepLoop.class);
  private static final Backoff RETRIES = new Backoff(1_000, 60_000);

  /** Clients have timeouts, but not all. Readers poll for themselves long before this. */
  private static final long LIMIT_MS = Duration.ofMinutes(15).toMillis();

  /** The first sweep also has to connect, so one slow sweep proves nothing. */
  private static final int SLOW_TO_GIVE_WAY = 3;

  private static final long REASSESS_MS = Duration.ofMinutes(5).toMillis();

  /** Readers are told of each change in the share, so it moves in steps. */
  private static final double SHARE_STEP = 0.01;

  private final String catalog;
  private final BulkDetector detector;
  private final PollingSettings polling;
  private final SourceRuntime runtime;

  /**
   * What readers must be told even if it has not moved, by the next sweep and by the running one.
   */
  private Wanted next = new Wanted(true);

  private Wanted current = new Wanted(false);
  private @Nullable Future<Sweep> running;
  private long startedMs;
  private long dueMs;
  private int failures;
  private int slowSweeps;
  private double share;

  private static final class Wanted {
    final Set<TableName> names = new HashSet<>();
    boolean all;

    Wanted(boolean all) {
      this.all = all;
    }
  }

  interface Listener {

    /**
     * @param end null if readers should go on polling
     */
    void swept(String catalog, List<Hint> hints, HintBatch.@Nullable SweepEnd end);

    /** Only for the first of some failures in a row. */
    void sweepsFailed(String catalog);
  }

  SweepLoop(String catalog, BulkDetector detector, PollingSettings polling, SourceRuntime runtime) {
    this.catalog = catalog;
    this.detector = detector;
    this.polling = polling;
    this.runtime = runtime;
  }

  /** A reader has started, and knows no pointer. */
  void hintAtAll() {
    next.all = true;
  }

  /** A reader has a table under this name that it did not have at the last sweep. */
  void hintAt(TableName name) {
    next.names.add(name);
  }

  /** Whether sweeps succeed, and are worth their cost. */
  boolean isWorking() {
    return failures == 0 && slowSweeps < SLOW_TO_GIVE_WAY;
  }

  /** Of the polling budget. */
  double share() {
    return isWorking() ? share : 0;
  }

  @Nullable String position() {
    return detector.position();
  }

  /**
   * @param mayStart whether the readers are ready for another
   */
  void advance(boolean mayStart, Listener listener) {
    long nowMs = runtime.clock().millis();
    if (running == null && mayStart && nowMs >= dueMs) {
      Wanted wanted = next;
      current = wanted;
      next = new Wanted(false);
      startedMs = nowMs;
      running = runtime.executor().submit(() -> detector.sweep(wanted.all, wanted.names));
    }
    Future<Sweep> sweep = running;
    if (sweep != null && (sweep.isDone() || nowMs - startedMs > LIMIT_MS)) {
      running = null;
      sweep.cancel(true);
      ended(sweep, nowMs, listener);
    }
  }

  @Override
  public void close() {
    detector.close();
  }

  private void ended(Future<Sweep> done, long nowMs, Listener listener) {
    Sweep sweep;
    try {
      sweep = Threads.join(done);
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      failed(e, nowMs, listener);
      return;
    }
    if (failures > 0) {
      LOG.info("Bulk detection in catalog {} works again", catalog);
    }
    failures = 0;
    Duration interval =
        SweepPace.interval(
            polling.pollInterval(),
            polling.maxPollsPerSecond(),
            Duration.ofMillis(nowMs - startedMs),
            sweep.requests());
    long intervalMs = interval.toMillis();
    slowSweeps =
        SweepPace.keepsUpWithPolling(
                interval, polling.pollInterval(), polling.maxPollsPerSecond(), sweep.tables())
            ? 0
            : slowSweeps + 1;
    dueMs =
        startedMs
            + (isWorking() || detector.namesAuthors()
                ? intervalMs
                : Math.max(intervalMs, REASSESS_MS));
    double used = 1000.0 * sweep.requests() / Math.max(1, intervalMs) / polling.maxPollsPerSecond();
    share = Math.floor(used / SHARE_STEP) * SHARE_STEP;
    listener.swept(
        catalog,
        sweep.hints(),
        slowSweeps == 0 ? new HintBatch.SweepEnd(startedMs, intervalMs) : null);
  }

  private void failed(Throwable cause, long nowMs, Listener listener) {
    // One that was given up on may yet finish, and its hints would be missed.
    next.all |= current.all || cause instanceof CancellationException;
    next.names.addAll(current.names);
    dueMs = nowMs + RETRIES.delayMs(++failures, runtime.random());
    if (failures == 1) {
      LOG.warn(
          "Bulk detection in catalog {} fails, so each table is polled for now: {}",
          catalog,
          Failures.describe(cause));
      listener.sweepsFailed(catalog);
    }
  }
}
