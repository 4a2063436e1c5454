package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.reader.FetchResult.Kind;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.EventSink;
import dev.bergwatch.connectors.tail.TableDescription;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One poll of one table and the catch-up that follows, on a thread of the pool. It reads and
 * encodes ahead of the task's thread, and pauses once it is too far ahead.
 */
final class FetchTask implements Runnable, EventSink {
  private static final Logger LOG = LoggerFactory.getLogger(FetchTask.class);
  private static final int BATCH_BYTES = 64 << 10;

  /** A fetch that yields more than this is large, and needs one of the reader's permits. */
  private static final int SMALL_FETCH_BYTES = 1 << 20;

  /** Counts for a step's cursor, so that steps without events are bounded too. */
  private static final int STEP_BYTES = 256;

  /** Of a parse's peak: the head, and one older version beside it. */
  private static final double KEPT_METADATA = 0.5;

  private static final long SLOW_MS = 1_000;

  /** Clients have timeouts of their own; this is for those that do not, or obey any Retry-After. */
  private static final long POLL_LIMIT_MS = Duration.ofSeconds(90).toMillis();

  /** Long, since comparing the manifests of a large table yields no event until it is done. */
  private static final long READ_LIMIT_MS = Duration.ofMinutes(30).toMillis();

  private final FetchRequest request;
  private final CatalogClient client;
  private final FetchQueue queue;
  private final Semaphore largeFetches;
  private final SourceRuntime runtime;
  private final MemoryBudget.Lease memory;
  private final Semaphore room;
  private final long startedMs;

  private List<FetchQueue.Step> steps = new ArrayList<>();
  private Cursor reached;
  private int bytes;
  private long yieldedBytes;

  private volatile boolean large;
  private volatile boolean ended;
  private volatile long pollMs = -1;
  private volatile long progressMs;

  /** A fetch that starts as a large one has been given its permit. */
  FetchTask(
      FetchRequest request,
      CatalogClient client,
      FetchQueue queue,
      Semaphore largeFetches,
      boolean large,
      SourceRuntime runtime) {
    this.request = request;
    this.reached = request.from();
    this.client = client;
    this.queue = queue;
    this.largeFetches = largeFetches;
    this.large = large;
    this.runtime = runtime;
    this.memory = runtime.memory().lease();
    this.room = new Semaphore(runtime.maxBytesAhead());
    this.startedMs = runtime.clock().millis();
    this.progressMs = startedMs;
  }

  /** Ends a fetch from inside the tail. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final Kind kind;

    Stop(Kind kind) {
      super(null, null, false, false);
      this.kind = kind;
    }
  }

  @Override
  public void run() {
    FetchResult result;
    try {
      result = fetch();
    } catch (Stop stop) {
      result = result(stop.kind, null);
    } catch (RuntimeException | LinkageError | VirtualMachineError | AssertionError e) {
      // Even running out of memory on one table's metadata is that table's failure, not the job's.
      result = result(Kind.FAILED, Failures.describe(e));
      if (!request.retry() && LOG.isDebugEnabled()) {
        LOG.debug("A poll of {} failed: {}", request.from().name(), Failures.stackTrace(e));
      }
    }
    ended = true;
    if (large) {
      largeFetches.release();
    }
    queue.put(new FetchQueue.Batch(this, steps, 0, result));
  }

  private FetchResult fetch() {
    Cursor from = request.from();
    TableName renamedTo = request.renamedTo();
    if (renamedTo != null && request.failing()) {
      // A gap, rather than a rename and a name that wait for as long as the failure lasts.
      request.tail().finish(null, from, this);
      return result(Kind.FINISHED, null);
    }
    TableName name = renamedTo == null ? from.name() : renamedTo;
    Poll poll =
        ParseMemory.charging(memory, KEPT_METADATA, () -> client.poll(name, request.token()));
    progressMs = runtime.clock().millis();
    pollMs = progressMs - startedMs;
    if (poll instanceof Poll.Unchanged) {
      request.tail().stillAtHead();
      return result(Kind.CAUGHT_UP, request.token());
    }
    Poll.Found found =
        poll instanceof Poll.Found there && from.follows(there.head()) ? there : null;
    if (renamedTo != null) {
      request.tail().finish(found == null ? null : found.head(), from, this);
      return result(Kind.FINISHED, null);
    }
    if (found == null) {
      return result(Kind.NOT_FOUND, null);
    }
    Tail.Outcome outcome = request.tail().advance(found.head(), from, this);
    String commandId = request.describeFor();
    if (outcome == Tail.Outcome.CAUGHT_UP && commandId != null) {
      accept(
          reached
              .scope(runtime.clock().millis(), commandId)
              .event(
                  EventType.TABLE_DESCRIBED,
                  TableDescription.of(found.head().version(), reached, request.tail().masking())),
          reached);
    }
    return switch (outcome) {
      case CAUGHT_UP -> result(request.failing() ? Kind.READABLE : Kind.CAUGHT_UP, found.token());
      case DECIDED -> result(Kind.DECIDED, null);
      case DOUBTED -> result(Kind.DOUBTED, null);
    };
  }

  @Override
  public void accept(@Nullable Event event, Cursor after) {
    // Only an event proves recovery: the catalog may answer while storage still fails.
    if (request.failing() && request.renamedTo() == null && event != null) {
      throw new Stop(Kind.READABLE);
    }
    steps.add(new FetchQueue.Step(event, after));
    reached = after;
    bytes += STEP_BYTES + (event == null ? 0 : event.json().length);
    if (bytes >= BATCH_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (steps.isEmpty()) {
      return;
    }
    memory.charge(bytes);
    try {
      room.acquire(Math.min(bytes, runtime.maxBytesAhead()));
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    }
    queue.put(new FetchQueue.Batch(this, steps, bytes, null));
    yieldedBytes += bytes;
    steps = new ArrayList<>();
    bytes = 0;
    progressMs = runtime.clock().millis();
    if (yieldedBytes > SMALL_FETCH_BYTES && !large) {
      large = largeFetches.tryAcquire();
      if (!large) {
        throw new Stop(Kind.DEFERRED);
      }
    }
  }

  /** The task's thread is done with a batch. */
  void emitted(FetchQueue.Batch batch) {
    progressMs = runtime.clock().millis();
    memory.release(batch.bytes());
    room.release(Math.min(batch.bytes(), runtime.maxBytesAhead()));
  }

  void releaseMemory() {
    memory.close();
  }

  FetchRequest request() {
    return request;
  }

  boolean isLarge() {
    return large;
  }

  /** Whether it can be expected to end soon. */
  boolean isQuick(long nowMs) {
    return !large && !memory.isWaiting() && stalledMs(nowMs) < SLOW_MS;
  }

  /** Whether it waits for memory without being one of the few that a permit allows to. */
  boolean isQueuingForMemory() {
    return !large && memory.isWaiting();
  }

  boolean isTimedOut(long nowMs) {
    return !ended && stalledMs(nowMs) > (pollMs < 0 ? POLL_LIMIT_MS : READ_LIMIT_MS);
  }

  FetchResult result(Kind kind, @Nullable String detail) {
    long waitedMs = pollMs < 0 ? runtime.clock().millis() - startedMs : pollMs;
    return new FetchResult(
        request,
        kind,
        detail,
        startedMs,
        progressMs,
        runtime.clock().millis(),
        waitedMs,
        pollMs >= 0);
  }

  /** How long it has got nowhere, not counting a wait for the output or for memory. */
  private long stalledMs(long nowMs) {
    if (room.availablePermits() < runtime.maxBytesAhead() || memory.isWaiting()) {
      progressMs = nowMs;
    }
    return nowMs - progressMs;
  }
}
