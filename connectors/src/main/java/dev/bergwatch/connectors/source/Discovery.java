package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.lifecycle.CatalogObservation;
import dev.bergwatch.connectors.lifecycle.LoadResult;
import dev.bergwatch.connectors.lifecycle.Reconciler;
import dev.bergwatch.connectors.storage.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.iceberg.flink.CatalogLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists one catalog again and again, on a thread of its own, so a hung catalog delays no other. */
final class Discovery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
  private static final int CONCURRENT_LOADS = 16;

  /** A new table that takes longer is left to its reader. */
  private static final Duration LOAD_DEADLINE = Duration.ofSeconds(5);

  /** While a table is missing, any load may be the one that shows where it went. */
  private static final Duration SEARCH_DEADLINE = Duration.ofSeconds(60);

  private final String catalog;
  private final CatalogClient client;
  private final WatchSettings watch;
  private final Listener listener;
  private final Executor coordinator;
  private final Semaphore nudges = new Semaphore(0);
  private final ScheduledExecutorService loaders;
  private final Thread thread;
  private volatile boolean closed;

  /** Its methods run on the coordinator's thread. */
  interface Listener {
    CatalogObservation listed(String catalog, Listing listing);

    Reconciler.Result examined(String catalog, CatalogObservation evidence);

    void failed(String catalog, String cause);
  }

  Discovery(
      String catalog,
      CatalogLoader loader,
      WatchSettings watch,
      Listener listener,
      Executor coordinator) {
    this.catalog = catalog;
    this.client = CatalogClient.open(catalog, loader);
    this.watch = watch;
    this.listener = listener;
    this.coordinator = coordinator;
    this.loaders =
        Executors.newScheduledThreadPool(CONCURRENT_LOADS, Threads.named("identify-" + catalog));
    this.thread = Threads.named("list-" + catalog).newThread(this::run);
  }

  void start() {
    thread.start();
  }

  /** There is a reason to look again soon. */
  void nudge() {
    nudges.release();
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    loaders.shutdownNow();
    client.close();
  }

  private void run() {
    ListingPace pace = new ListingPace(watch.polling().discoveryInterval());
    Set<String> warned = Set.of();
    try {
      while (!closed) {
        nudges.drainPermits();
        Duration wait;
        try {
          long startedNanos = System.nanoTime();
          Listing listing = client.list(watch.tables()::mayMatchUnder);
          pace.listed(Duration.ofNanos(System.nanoTime() - startedNanos));
          warned = warnOnce(listing, warned);
          wait = pace.after(examine(listing));
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
          if (!closed) {
            coordinator.execute(() -> listener.failed(catalog, Failures.describe(e)));
          }
          wait = pace.afterFailure();
        }
        nudges.tryAcquire(wait.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Reconciler.Result examine(Listing listing) {
    CatalogObservation evidence = onCoordinator(() -> listener.listed(catalog, listing));
    for (Set<TableName> names = onCoordinator(evidence::questions);
        !names.isEmpty();
        names = onCoordinator(evidence::questions)) {
      evidence.add(
          load(names, onCoordinator(evidence::anyUnaccounted) ? SEARCH_DEADLINE : LOAD_DEADLINE));
    }
    return onCoordinator(() -> listener.examined(catalog, evidence));
  }

  private Map<TableName, LoadResult> load(Set<TableName> names, Duration patience) {
    long spacingNanos = 2 * TimeUnit.SECONDS.toNanos(1) / watch.polling().maxPollsPerSecond();
    Map<TableName, Future<LoadResult>> loads = new LinkedHashMap<>();
    for (TableName name : names) {
      loads.put(
          name,
          loaders.schedule(() -> sight(name), loads.size() * spacingNanos, TimeUnit.NANOSECONDS));
    }
    long deadline = System.nanoTime() + names.size() * spacingNanos + patience.toNanos();
    Map<TableName, LoadResult> sightings = new HashMap<>();
    for (Map.Entry<TableName, Future<LoadResult>> load : loads.entrySet()) {
      try {
        // While answers keep coming the catalog is slow, not hung.
        sightings.put(
            load.getKey(), load.getValue().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
        deadline = Math.max(deadline, System.nanoTime() + patience.toNanos());
      } catch (ExecutionException | TimeoutException e) {
        load.getValue().cancel(true);
        sightings.put(load.getKey(), new LoadResult.Unreadable());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("Interrupted");
      }
    }
    return sightings;
  }

  private LoadResult sight(TableName name) {
    return client.poll(name, null) instanceof Poll.Found found
        ? LoadResult.Seen.of(found.head())
        : new LoadResult.Missing();
  }

  private Set<String> warnOnce(Listing listing, Set<String> warned) {
    Set<String> namespaces = new HashSet<>();
    for (Listing.BlindSpot spot : listing.blindSpots()) {
      String namespace = String.join(".", spot.namespace());
      if (namespaces.add(namespace) && !warned.contains(namespace)) {
        LOG.warn(
            "Cannot list {}.{}, so tables created or dropped there go unnoticed for now: {}",
            catalog,
            namespace,
            spot.cause());
      }
    }
    return namespaces;
  }

  private <T> T onCoordinator(Supplier<T> action) {
    CompletableFuture<T> result = new CompletableFuture<>();
    // Not supplyAsync, which would swallow a bug in the action: there, it fails the job.
    coordinator.execute(() -> result.complete(action.get()));
    return Threads.join(result);
  }
}
