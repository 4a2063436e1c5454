package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.Threads;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/** One catalog's share of a reader: its connection, its threads and its queue of tables. */
final class FetchExecutor implements AutoCloseable {
  /** Each turn holds a table's metadata. */
  private static final int MAX_TURNS = 16;

  /** Turns that hang give up their place, up to this many threads in all. */
  private static final int MAX_THREADS = 128;

  private static final int MAX_RETRIES = 16;
  private static final int MAX_DRAINS = 4;
  private static final long SLOW_MS = 1_000;

  /** Clients have timeouts of their own; this is for those that do not, or obey any Retry-After. */
  private static final long POLL_LIMIT_MS = Duration.ofSeconds(90).toMillis();

  /** Long, since comparing the manifests of a large table yields no event until it is done. */
  private static final long READ_LIMIT_MS = Duration.ofMinutes(30).toMillis();

  private final CatalogClient client;
  private final ExecutorService threads;
  private final FetchQueue outbox;
  private final InstantSource clock;
  private final PollScheduler queue;
  private final Semaphore drains = new Semaphore(MAX_DRAINS);
  private final Set<TableSplitState> deferred = new LinkedHashSet<>();
  private final Map<FetchTask, Future<?>> running = new HashMap<>();

  FetchExecutor(String catalog, CatalogLoader loader, FetchQueue outbox, InstantSource clock) {
    this.client = CatalogClient.open(catalog, loader);
    this.threads = Executors.newCachedThreadPool(Threads.named("tail-" + catalog));
    this.outbox = outbox;
    this.clock = clock;
    this.queue = new PollScheduler(clock.millis());
  }

  void schedule(TableSplitState table) {
    if (table.behind && table.backoff.failures() == 0) {
      deferred.add(table);
    } else {
      queue.add(table, clock.millis());
    }
  }

  void unschedule(TableSplitState table) {
    deferred.remove(table);
    queue.remove(table);
  }

  /**
   * Starts the turns that are due. The function gives the name that a table is being renamed to.
   */
  void dispatch(double pollsPerSecond, Function<TableSplitState, @Nullable TableName> renamedTo) {
    long nowMs = clock.millis();
    for (Iterator<TableSplitState> waiting = deferred.iterator();
        waiting.hasNext() && drains.tryAcquire(); ) {
      TableSplitState table = waiting.next();
      waiting.remove();
      start(table, renamedTo.apply(table), true);
    }
    queue.refill(pollsPerSecond, nowMs);
    long brisk =
        running.keySet().stream()
            .filter(turn -> !turn.draining() && turn.stalledMs(nowMs) < SLOW_MS)
            .count();
    long retries =
        running.keySet().stream().filter(turn -> turn.table().backoff.failures() > 0).count();
    while (brisk++ < MAX_TURNS && running.size() < MAX_THREADS) {
      TableSplitState table = queue.next(nowMs, retries < MAX_RETRIES);
      if (table == null) {
        break;
      }
      retries += table.backoff.failures() > 0 ? 1 : 0;
      start(table, renamedTo.apply(table), false);
    }
  }

  /** Interrupts the turns that have got nowhere for too long, and returns them. */
  List<FetchTask> abandonStalled() {
    long nowMs = clock.millis();
    List<FetchTask> stalled =
        running.keySet().stream()
            .filter(
                turn -> turn.stalledMs(nowMs) > (turn.pollMs() < 0 ? POLL_LIMIT_MS : READ_LIMIT_MS))
            .toList();
    stalled.forEach(turn -> requireNonNull(running.get(turn)).cancel(true));
    return stalled;
  }

  void ended(FetchTask turn) {
    running.remove(turn);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    client.close();
  }

  private void start(TableSplitState table, @Nullable TableName renamedTo, boolean asDrain) {
    FetchTask turn = new FetchTask(table, renamedTo, client, outbox, drains, clock);
    if (asDrain) {
      turn.startAsDrain();
    }
    table.turn = turn;
    running.put(turn, threads.submit(turn));
  }
}
