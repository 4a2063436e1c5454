package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.lifecycle.CatalogObservation;
import dev.bergwatch.connectors.lifecycle.DiscoveryMemory;
import dev.bergwatch.connectors.lifecycle.ReaderFindings;
import dev.bergwatch.connectors.lifecycle.Reconciler;
import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.lifecycle.WatchScope;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.source.split.Baseline;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.tail.Cursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out which tables one catalog has, round after round: it lists the catalog or some of its
 * namespaces, loads the names that need explaining, and reconciles. It is driven by the
 * coordinator's thread and leaves to the pool all I/O, and all work that visits every table.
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
  private final EarlyListings early;
  private final LoadPace loadPace;

  /** To be listed in the next round, since a table may have left each. */
  private final Set<List<String>> namespacesInDoubt = new HashSet<>();

  /** This round's. */
  private final Map<TableName, Loaded> loads = new HashMap<>();

  /** Null before the first listing, and after one that failed. */
  private @Nullable ListingCache cache;

  /** What is being waited for; null between two rounds. */
  private @Nullable Runnable step;

  private boolean readingRegistry;
  private boolean failing;
  private Set<List<String>> blindSpots = Set.of();

  interface Listener {
    ReaderFindings findings(String catalog);

    /** Whether sweeps of the catalog work just now. */
    boolean isSweeping(String catalog);

    /** While it is false, a round does not end. */
    boolean canSendToReaders();

    /** Each admitted table has a start, and some have a baseline. */
    void reconciled(
        TableRegistry registry,
        RegistryUpdate update,
        List<Cursor> starts,
        List<Baseline> baselines);

    void failed(String catalog, String cause);
  }

  Discovery(
      TableRegistry registry,
      CatalogClient client,
      WatchSettings watch,
      WatchScope scope,
      SourceRuntime runtime,
      Listener listener) {
    this.registry = registry;
    this.client = client;
    this.watch = watch;
    this.scope = scope;
    this.runtime = runtime;
    this.listener = listener;
    this.pace = new ListingPace(watch.polling().discoveryInterval(), runtime.random());
    this.deadline = new ListingDeadline(runtime.clock());
    this.early = new EarlyListings(watch.polling().maxPollsPerSecond());
    this.loadPace = new LoadPace(watch.polling().maxPollsPerSecond());
  }

  /** Goes on as far as it can without waiting. */
  void advance() {
    long nowMs = nowMs();
    if (step != null) {
      step.run();
    } else if (pace.isListingDue(nowMs)) {
      list(null, true);
    } else if (cache != null) {
      boolean due = pace.isRoundDue(nowMs);
      Set<List<String>> namespaces = new HashSet<>(early.takeDue(nowMs));
      if (due || !namespaces.isEmpty()) {
        namespaces.addAll(namespacesInDoubt);
        list(cache.canListAlone(namespaces) ? namespaces : null, due);
      }
    }
  }

  /** The table is not found under its name, or has left it for good. */
  void lookInto(TableName name) {
    if (scope.matches().test(name)) {
      namespacesInDoubt.add(name.namespace());
    }
    pace.wantRound();
  }

  /** A hint may be about a table that is not known yet. */
  void hinted(TableName name, boolean lifecycle) {
    if (cache != null
        && scope.matches().test(name)
        && (lifecycle || !cache.listing().tables().contains(name))) {
      early.want(
          cache.namespaces().contains(name.namespace())
              ? name.namespace()
              : EarlyListings.WHOLE_CATALOG,
          nowMs());
    }
  }

  void hintedAtUnknown(String folder) {
    early.wantFor(folder, nowMs());
  }

  /** The catalog may be down, and a listing is what reports that. */
  void sweepsFailed() {
    if (cache != null) {
      pace.wantListing();
    }
  }

  LoadPace loadPace() {
    return loadPace;
  }

  /** While it is, the registry must not change. */
  boolean isReadingRegistry() {
    return readingRegistry;
  }

  @Override
  public void close() {
    client.close();
  }

  /**
   * @param namespaces null for all
   * @param needed false if only hints ask for it
   */
  private void list(@Nullable Set<List<String>> namespaces, boolean needed) {
    long startedMs = nowMs();
    ListingCache last = cache;
    namespacesInDoubt.clear();
    pace.started(namespaces == null);
    deadline.start();
    Future<ListingCache> listing = runtime.executor().submit(() -> fetch(last, namespaces));
    await(
        () -> {
          if (listing.isDone()) {
            listed(listing, startedMs, !needed);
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

  private ListingCache fetch(@Nullable ListingCache last, @Nullable Set<List<String>> namespaces) {
    Optional<ListingCache> refreshed =
        last == null || namespaces == null
            ? Optional.empty()
            : last.refreshed(namespaces, client, deadline::progressed);
    return refreshed.orElseGet(
        () -> ListingCache.ofWhole(client.list(watch.tables(), deadline::progressed)));
  }

  @SuppressWarnings("ReferenceEquality") // A listing that has not changed is the same instance.
  private void listed(Future<ListingCache> done, long startedMs, boolean onlyHinted) {
    ListingCache last = cache;
    ListingCache listed;
    try {
      listed = Threads.join(done);
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      if (!failing && LOG.isDebugEnabled()) {
        LOG.debug("A listing of {} failed: {}", registry.catalog(), Failures.stackTrace(e));
      }
      failed(Failures.describe(e));
      return;
    }
    long nowMs = nowMs();
    failing = false;
    cache = listed;
    if (onlyHinted) {
      early.spent(listed.requests(), nowMs - startedMs, nowMs);
    }
    if (listed.names().isWhole()) {
      pace.listedWhole(nowMs - startedMs, nowMs);
      warnOfNew(listed.listing().blindSpots());
    } else if (onlyHinted && requireNonNull(last).listing() == listed.listing()) {
      step = null;
      return;
    }
    readingRegistry = true;
    ReaderFindings findings = listener.findings(registry.catalog());
    int batch = loadPace.batch();
    compute(
        () -> new CatalogObservation(registry, memory, scope, listed.names(), findings, batch),
        this::examine);
  }

  private void failed(String cause) {
    failing = true;
    cache = null;
    step = null;
    pace.failed(nowMs());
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
    TableLoads running = new TableLoads(names, patience, client, watch, runtime);
    await(
        () ->
            running
                .advance(loadPace.rate())
                .ifPresent(
                    results -> {
                      loads.putAll(results);
                      results.forEach((name, loaded) -> observation.add(name, loaded.result()));
                      examine(observation);
                    }));
  }

  private void reconcile(CatalogObservation observation) {
    long nowMs = nowMs();
    compute(
        () -> Reconciler.reconcile(observation, nowMs, watch.polling().dropAfter()),
        update ->
            await(
                () -> {
                  if (listener.canSendToReaders()) {
                    reconciled(update);
                  }
                }));
  }

  private void reconciled(RegistryUpdate update) {
    List<Cursor> starts = new ArrayList<>();
    List<Baseline> baselines = new ArrayList<>();
    for (Cursor admitted : update.admitted()) {
      Loaded loaded = loads.get(admitted.name());
      if (loaded != null && loaded.isBaselineOf(admitted)) {
        // Its time is in the baseline's events, which a reader may have to make again.
        starts.add(requireNonNull(loaded.start()));
        baselines.add(requireNonNull(loaded.baseline()));
      } else {
        starts.add(admitted);
      }
    }
    step = null;
    readingRegistry = false;
    namespacesInDoubt.addAll(update.namespaces());
    pace.reconciled(update, listener.isSweeping(registry.catalog()), nowMs());
    loadPace.roundEnded(loads.values(), update.unloaded() > 0);
    loads.clear();
    listener.reconciled(registry, update, starts, baselines);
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
