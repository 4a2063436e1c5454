package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.reader.FetchResult.Kind;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Runs one catalog's fetches for one reader. For the task's thread only. */
final class FetchExecutor implements AutoCloseable {
  private static final int MAX_QUICK_FETCHES = 16;
  private static final int MAX_RETRIES = 16;

  /** Each holds a thread and a connection. The others wait without, for a permit. */
  private static final int MAX_QUEUING_FOR_MEMORY = 8;

  /** Slow and large fetches make way for quick ones, up to this many threads in all. */
  private static final int MAX_THREADS = 128;

  private final CatalogClient client;
  private final FetchQueue queue;
  private final Semaphore largeFetches;
  private final SourceRuntime runtime;

  /** Tables that wait for a permit to make a large fetch. */
  private final Set<String> deferred = new LinkedHashSet<>();

  private final Map<FetchTask, Future<?>> running = new LinkedHashMap<>();

  FetchExecutor(
      CatalogClient client, FetchQueue queue, int maxLargeFetches, SourceRuntime runtime) {
    this.client = client;
    this.queue = queue;
    this.largeFetches = new Semaphore(maxLargeFetches);
    this.runtime = runtime;
  }

  /** Says whether the table waits for a permit to make a large fetch. */
  void defer(String tableId, boolean waits) {
    if (waits) {
      deferred.add(tableId);
    } else {
      deferred.remove(tableId);
    }
  }

  /** Starts the fetches that are due. The function makes the request for a table id. */
  void dispatch(PollScheduler scheduler, Function<String, FetchRequest> requests) {
    for (Iterator<String> waiting = deferred.iterator();
        waiting.hasNext() && largeFetches.tryAcquire(); ) {
      start(requests.apply(waiting.next()), true);
      waiting.remove();
    }
    long nowMs = runtime.clock().millis();

    long quick = running.keySet().stream().filter(task -> task.isQuick(nowMs)).count();
    long retries = running.keySet().stream().filter(task -> task.request().retry()).count();
    while (quick++ < MAX_QUICK_FETCHES && running.size() < MAX_THREADS) {
      String tableId = scheduler.next(nowMs, retries < MAX_RETRIES);
      if (tableId == null) {
        break;
      }
      FetchRequest request = requests.apply(tableId);
      retries += request.retry() ? 1 : 0;
      start(request, false);
    }
  }

  /**
   * Interrupts the fetches that have got nowhere for too long or are too many, with their results.
   */
  Map<FetchTask, FetchResult> cancelStuck() {
    long nowMs = runtime.clock().millis();
    Map<FetchTask, FetchResult> stuck = new LinkedHashMap<>();
    int queuing = 0;
    for (FetchTask task : running.keySet()) {
      if (task.isTimedOut(nowMs)) {
        stuck.put(task, task.result(Kind.FAILED, "The catalog or its storage does not answer"));
      } else if (task.isQueuingForMemory() && ++queuing > MAX_QUEUING_FOR_MEMORY) {
        stuck.put(task, task.result(Kind.DEFERRED, null));
      }
    }
    stuck.keySet().forEach(task -> requireNonNull(running.get(task)).cancel(true));
    return stuck;
  }

  boolean isRunning(FetchTask task) {
    return running.containsKey(task);
  }

  void ended(FetchTask task) {
    running.remove(task);
    task.releaseMemory();
  }

  @Override
  public void close() {
    client.close();
  }

  private void start(FetchRequest request, boolean large) {
    FetchTask task = new FetchTask(request, client, queue, largeFetches, large, runtime);
    running.put(task, runtime.executor().submit(task));
  }
}
