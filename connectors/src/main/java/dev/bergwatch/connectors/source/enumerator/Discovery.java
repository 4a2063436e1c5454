package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.RateLimiter;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.lifecycle.CatalogObservation;
import dev.bergwatch.connectors.lifecycle.DiscoveryMemory;
import dev.bergwatch.connectors.lifecycle.ReaderFindings;
import dev.bergwatch.connectors.lifecycle.Reconciler;
import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.lifecycle.WatchScope;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.storage.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists one catalog again and again: it lists, loads the names that need explaining, and
 * reconciles. It is driven by the coordinator's thread and leaves to the pool all I/O, and all work
 * that visits every table.
 */
final class Discovery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

  /** A new table that takes longer is left to its reader. */
  private static final Duration LOAD_PATIENCE = Duration.ofSeconds(5);

  /** While a table is missing, any load may be the one that shows where it went. */
  private static final Duration SEARCH_PATIENCE = Duration.ofSeconds(60);

  private final TableRegistry registry;
  private final CatalogClient client;
  private final WatchSettings watch;
  private final WatchScope scope;
  private final SourceRuntime runtime;
  private final Listener listener;
  private final DiscoveryMemory memory = new DiscoveryMemory();
  private final ListingPace pace;
  private final ListingDeadline deadline;
  private final RateLimiter loadRate;

  /** What is being waited for; null between two listings. */
  private @Nullable Runnable step;

  private boolean readingRegistry;
  private boolean failing;
  private long dueMs;
  private Set<List<String>> blindSpots = Set.of();

  interface Listener {
    ReaderFindings findings(String catalog);

    void reconciled(TableRegistry registry, RegistryUpdate update);

    void failed(String catalog, String cause);
  }

  Discovery(
      TableRegistry registry,
      SourceSettings settings,
      WatchScope scope,
      SourceRuntime runtime,
      Listener listener) {
    this.registry = registry;
    this.client =
        CatalogClient.open(
            registry.catalog(), requireNonNull(settings.catalogs().get(registry.catalog())));
    this.watch = settings.watch();
    this.scope = scope;
    this.runtime = runtime;
    this.listener = listener;
    this.pace = new ListingPace(watch.polling().discoveryInterval(), runtime.random());
    this.deadline = new ListingDeadline(runtime.clock());
    this.loadRate = new RateLimiter(watch.polling().maxPollsPerSecond() / 2.0, 100);
  }

  /** Goes on as far as it can without waiting. */
  void advance() {
    if (step != null) {
      step.run();
    } else if (nowMs() >= dueMs) {
      list();
    }
  }

  /** There is a reason to list again soon. */
  void wake() {
    dueMs = 0;
  }

  /** While it is, the registry must not change. */
  boolean isReadingRegistry() {
    return readingRegistry;
  }

  @Override
  public void close() {
    client.close();
  }

  private void list() {
    long startedMs = nowMs();
    dueMs = Long.MAX_VALUE;
    deadline.start();
    Future<Listing> listing =
        runtime.executor().submit(() -> client.list(watch.tables(), deadline::progressed));
    await(
        () -> {
          if (listing.isDone()) {
            listed(listing, startedMs);
          } else {
            deadline
                .miss()
                .ifPresent(
                    cause -> {
                      listing.cancel(true);
                      failed(cause);
                    });
          }
        });
  }

  private void listed(Future<Listing> done, long startedMs) {
    Listing listing;
    try {
      listing = Threads.join(done);
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      if (!failing && LOG.isDebugEnabled()) {
        LOG.debug("A listing of {} failed: {}", registry.catalog(), Failures.stackTrace(e));
      }
      failed(Failures.describe(e));
      return;
    }
    failing = false;
    pace.listed(Duration.ofMillis(nowMs() - startedMs));
    warnOfNew(listing.blindSpots());
    readingRegistry = true;
    ReaderFindings findings = listener.findings(registry.catalog());
    compute(
        () -> new CatalogObservation(registry, memory, scope, listing, findings), this::examine);
  }

  private void failed(String cause) {
    failing = true;
    rest(pace.afterFailure());
    listener.failed(registry.catalog(), cause);
  }

  private void examine(CatalogObservation observation) {
    compute(
        () -> Map.entry(observation.namesToLoad(), observation.anyUnaccounted()),
        next -> {
          if (next.getKey().isEmpty()) {
            reconcile(observation);
          } else {
            load(observation, next.getKey(), next.getValue() ? SEARCH_PATIENCE : LOAD_PATIENCE);
          }
        });
  }

  private void load(CatalogObservation observation, Set<TableName> names, Duration patience) {
    TableLoads loads = new TableLoads(names, patience, client, runtime);
    await(
        () ->
            loads
                .advance(loadRate)
                .ifPresent(
                    results -> {
                      observation.add(results);
                      examine(observation);
                    }));
  }

  private void reconcile(CatalogObservation observation) {
    long nowMs = nowMs();
    compute(
        () -> Reconciler.reconcile(observation, nowMs, watch.polling().dropAfter()),
        update -> {
          rest(pace.after(update));
          listener.reconciled(registry, update);
        });
  }

  private void rest(Duration wait) {
    step = null;
    readingRegistry = false;
    dueMs = Math.min(dueMs, nowMs() + wait.toMillis());
  }

  /** A failure here is a bug, and fails the job. */
  private <T> void compute(Callable<T> work, Consumer<T> then) {
    Future<T> result = runtime.executor().submit(work);
    await(
        () -> {
          if (result.isDone()) {
            then.accept(Threads.join(result));
          }
        });
  }

  private void await(Runnable next) {
    step = next;
    next.run();
  }

  private void warnOfNew(List<Listing.BlindSpot> spots) {
    for (Listing.BlindSpot spot : spots) {
      if (!blindSpots.contains(spot.namespace())) {
        LOG.warn(
            "Cannot list {}, so tables created or dropped there go unnoticed for now: {}",
            spot.namespace().isEmpty()
                ? registry.catalog()
                : registry.catalog() + "." + String.join(".", spot.namespace()),
            spot.cause());
      }
    }
    blindSpots = spots.stream().map(Listing.BlindSpot::namespace).collect(Collectors.toSet());
  }

  private long nowMs() {
    return runtime.clock().millis();
  }
}
