package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.EventSink;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.model.event.Event;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * One poll of one table and the catch-up that follows, on a thread of the catalog's lane. It reads
 * and encodes ahead of the task's thread, and blocks once it is too far ahead.
 */
final class FetchTask implements Runnable, EventSink {
  private static final int BATCH_BYTES = 64 << 10;
  private static final int MAX_BYTES_AHEAD = 4 * BATCH_BYTES;

  /** A turn that yields more than this is a drain, and needs one of the lane's few places. */
  private static final int SHORT_TURN_BYTES = 1 << 20;

  /** Counts for a step's cursor, so that steps without events are bounded too. */
  private static final int STEP_BYTES = 256;

  private final TableSplitState table;
  private final CatalogClient client;
  private final FetchQueue outbox;
  private final Semaphore drains;
  private final Semaphore room = new Semaphore(MAX_BYTES_AHEAD);
  private final InstantSource clock;
  private final long startedMs;

  // Copied, since the table belongs to another thread.
  private final Tail tail;
  private final Cursor from;
  private final @Nullable String token;
  private final @Nullable TableName renamedTo;
  private final boolean failing;

  private List<FetchQueue.Step> steps = new ArrayList<>();
  private int weight;
  private long yielded;
  private volatile boolean draining;
  private volatile long pollMs = -1;
  private volatile long advancedAtMs;

  /** With a new name, the turn only finishes the version in flight. */
  FetchTask(
      TableSplitState table,
      @Nullable TableName renamedTo,
      CatalogClient client,
      FetchQueue outbox,
      Semaphore drains,
      InstantSource clock) {
    this.table = table;
    this.client = client;
    this.outbox = outbox;
    this.drains = drains;
    this.clock = clock;
    this.startedMs = clock.millis();
    this.advancedAtMs = startedMs;
    this.tail = table.tail;
    this.from = table.cursor;
    this.token = from.owesEvents() || table.failing() ? null : table.token;
    this.renamedTo = renamedTo;
    this.failing = table.failing();
  }

  /** Ends a turn from inside the tail. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final FetchResult.Kind kind;

    Stop(FetchResult.Kind kind) {
      super(null, null, false, false);
      this.kind = kind;
    }
  }

  @Override
  public void run() {
    FetchResult ending;
    try {
      ending = pollAndReport();
    } catch (Stop stop) {
      ending = FetchResult.of(stop.kind);
    } catch (RuntimeException | LinkageError | VirtualMachineError | AssertionError e) {
      // Even running out of memory on one table's metadata is that table's failure, not the job's.
      ending = new FetchResult(FetchResult.Kind.FAILED, Failures.describe(e));
    }
    if (draining) {
      drains.release();
    }
    outbox.put(new FetchQueue.Batch(this, steps, 0, ending));
  }

  private FetchResult pollAndReport() {
    if (renamedTo != null && failing) {
      // A gap, rather than a rename and a name that wait for as long as the failure lasts.
      tail.finish(null, from, this);
      return FetchResult.of(FetchResult.Kind.FINISHED);
    }
    Poll poll = client.poll(renamedTo == null ? from.name() : renamedTo, token);
    advancedAtMs = clock.millis();
    pollMs = advancedAtMs - startedMs;
    if (poll instanceof Poll.Unchanged) {
      return new FetchResult(FetchResult.Kind.CAUGHT_UP, token);
    }
    Poll.Found found =
        poll instanceof Poll.Found there && from.follows(there.head()) ? there : null;
    if (renamedTo != null) {
      tail.finish(found == null ? null : found.head(), from, this);
      return FetchResult.of(FetchResult.Kind.FINISHED);
    }
    if (found == null) {
      return FetchResult.of(FetchResult.Kind.DISPLACED);
    }
    return switch (tail.advance(found.head(), from, this)) {
      case CAUGHT_UP ->
          failing
              ? FetchResult.of(FetchResult.Kind.READABLE)
              : new FetchResult(FetchResult.Kind.CAUGHT_UP, found.token());
      case DECIDED -> FetchResult.of(FetchResult.Kind.DECIDED);
      case DOUBTED -> FetchResult.of(FetchResult.Kind.DOUBTED);
    };
  }

  @Override
  public void accept(@Nullable Event event, Cursor after) {
    // Only an event proves recovery: the catalog may answer while storage still fails.
    if (failing && renamedTo == null && event != null) {
      throw new Stop(FetchResult.Kind.READABLE);
    }
    steps.add(new FetchQueue.Step(event, after));
    weight += STEP_BYTES + (event == null ? 0 : event.json().length);
    if (weight >= BATCH_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (steps.isEmpty()) {
      return;
    }
    int permits = Math.min(weight, MAX_BYTES_AHEAD);
    try {
      room.acquire(permits);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted");
    }
    outbox.put(new FetchQueue.Batch(this, steps, permits, null));
    yielded += weight;
    steps = new ArrayList<>();
    weight = 0;
    advancedAtMs = clock.millis();
    if (yielded > SHORT_TURN_BYTES && !draining) {
      draining = drains.tryAcquire();
      if (!draining) {
        throw new Stop(FetchResult.Kind.DEFERRED);
      }
    }
  }

  /** Before it runs: a place among the drains has been taken for it. */
  void startAsDrain() {
    draining = true;
  }

  /** The task's thread has emitted a batch. */
  void emitted(FetchQueue.Batch batch) {
    if (batch.ending() == null) {
      advancedAtMs = clock.millis();
      room.release(batch.weight());
    }
  }

  /** For the task's thread only. */
  TableSplitState table() {
    return table;
  }

  Cursor from() {
    return from;
  }

  long startedMs() {
    return startedMs;
  }

  /** When it last got anywhere. */
  long advancedAtMs() {
    return advancedAtMs;
  }

  /** How long the catalog took to answer; negative until it has. */
  long pollMs() {
    return pollMs;
  }

  boolean draining() {
    return draining;
  }

  /** How long it has got nowhere through no fault of the job's output. */
  long stalledMs(long nowMs) {
    return room.availablePermits() < MAX_BYTES_AHEAD ? 0 : nowMs - advancedAtMs;
  }
}
