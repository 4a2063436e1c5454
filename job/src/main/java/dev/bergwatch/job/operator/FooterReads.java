package dev.bergwatch.job.operator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.alerts.FeedGuard;
import dev.bergwatch.analysis.footers.FileInspector;
import dev.bergwatch.analysis.footers.FooterSettings;
import dev.bergwatch.analysis.footers.Outcome;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a bounded number of inspections. Offering one never waits. */
final class FooterReads implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FooterReads.class);
  private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

  private final FileInspector inspector;
  private final FeedGuard guard;
  private final Duration timeout;
  private final ThreadPoolExecutor readers;
  private final Semaphore places;
  private final Map<Outcome, Counter> counts = new EnumMap<>(Outcome.class);
  private final AtomicLong nextWarningNanos = new AtomicLong(System.nanoTime());

  FooterReads(FooterSettings settings, FileInspector inspector, FeedGuard guard) {
    this.guard = guard;
    this.inspector = inspector;
    this.timeout = settings.timeout();
    this.readers = (ThreadPoolExecutor) Threads.pool("footers", settings.concurrency());
    this.places = new Semaphore(settings.concurrency() + settings.queue());
    Stream.of(Outcome.values())
        .forEach(outcome -> counts.put(outcome, new ThreadSafeSimpleCounter()));
  }

  /** Completes within the timeout, never exceptionally, with one event or none. */
  CompletableFuture<List<Event>> offer(Event added) {
    if (!places.tryAcquire()) {
      return CompletableFuture.completedFuture(
          skip(
              Outcome.BUSY,
              added,
              "too many are waiting; lower footers.sample-rate or raise footers.queue"));
    }
    CompletableFuture<FileInspector.Result> result = new CompletableFuture<>();
    FutureTask<?> read = new FutureTask<>(() -> inspect(added, result), null);
    readers.execute(read);
    return result
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .handle(
            (done, failure) -> {
              places.release();
              if (failure instanceof TimeoutException) {
                read.cancel(true);
                readers.remove(read);
                return skip(Outcome.TIMED_OUT, added, "footers.timeout has passed");
              } else if (failure != null) {
                return skip(Outcome.FAILED, added, Failures.describe(failure));
              }
              counter(done.outcome()).inc();
              return Stream.ofNullable(done.event()).toList();
            });
  }

  Counter counter(Outcome outcome) {
    return requireNonNull(counts.get(outcome));
  }

  private void inspect(Event added, CompletableFuture<FileInspector.Result> result) {
    guard.run(
        FeedGuard.Call.of(added, System.currentTimeMillis()),
        alert -> result.complete(new FileInspector.Result(Outcome.FAILED, alert)),
        () -> {
          ChangeEvent cause = added.decode();
          try {
            result.complete(inspector.inspect(added, cause));
          } catch (RuntimeException | LinkageError | StackOverflowError e) {
            result.completeExceptionally(
                e); // The catalog's or the storage's failure is not the feed's.
          }
        });
    result.complete(FileInspector.Result.skipped(Outcome.FAILED));
  }

  private List<Event> skip(Outcome outcome, Event added, String why) {
    counter(outcome).inc();
    long next = nextWarningNanos.get();
    long now = System.nanoTime();
    if (now - next >= 0
        && !readers.isShutdown()
        && nextWarningNanos.compareAndSet(next, now + QUIET_NANOS)) {
      LOG.warn(
          "Skipped a footer of {} ({} is {}): {}",
          Text.safe(added.key()),
          outcome.metric(),
          counter(outcome).getCount(),
          why);
    }
    return List.of();
  }

  @Override
  public void close() {
    readers.shutdownNow();
    inspector.close();
  }
}
