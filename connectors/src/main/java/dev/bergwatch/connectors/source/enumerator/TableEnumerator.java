package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.BulkDetector;
import dev.bergwatch.connectors.lifecycle.ReaderFindings;
import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.lifecycle.WatchScope;
import dev.bergwatch.connectors.notification.StatusPage;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.source.split.Baseline;
import dev.bergwatch.connectors.source.split.CommandReceipt;
import dev.bergwatch.connectors.source.split.HintReceipt;
import dev.bergwatch.connectors.source.split.ReaderInstructions;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.connectors.source.split.SplitBatch;
import dev.bergwatch.connectors.source.split.StillReading;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.tail.Cursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands tables to readers, and relays the registries' decisions. Coordinator thread only; no I/O.
 */
public final class TableEnumerator
    implements SplitEnumerator<SplitBatch, EnumeratorState>, Discovery.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(TableEnumerator.class);
  private static final long TICK_MS = 20;

  /** Splits and directives may hold a schema, and a message must fit Flink's 10 MB frame. */
  private static final int MAX_PER_MESSAGE = 200;

  private final SourceSettings settings;
  private final SplitEnumeratorContext<SplitBatch> context;
  private final SourceRuntime runtime;
  private final WatchScope scope;
  private final Deque<TableSplit> unassigned;

  // By catalog.
  private final Map<String, TableRegistry> registries = new TreeMap<>();
  private final Map<String, Discovery> discoveries = new TreeMap<>();
  private final Map<String, RegistryUpdate> lastUpdates = new HashMap<>();
  private final Map<String, Boolean> settled = new HashMap<>();
  private final Map<String, String> failures = new TreeMap<>();

  private final ReaderStatuses statuses = new ReaderStatuses();
  private final Map<Integer, ReaderInstructions> sentByReader = new HashMap<>();
  private final CheckpointPause pause = new CheckpointPause();

  /** Flink closes it from another thread, and may tick once more: what was cut off is no news. */
  private volatile boolean closed;

  /** Null once anything that it holds has changed. */
  private EnumeratorState.@Nullable Tables snapshot;

  private final HintPositions restoredPositions;
  private final CommandRelay commands;
  private final JobHealth health;

  /** Null until the start. */
  private @Nullable HintRelay relay;

  private int nextReader;
  private boolean caughtUp;

  public TableEnumerator(
      SourceSettings settings,
      SplitEnumeratorContext<SplitBatch> context,
      EnumeratorState state,
      SourceRuntime runtime) {
    this.settings = settings;
    this.context = context;
    this.runtime = runtime;
    this.scope = new WatchScope(settings.watch().selection(), settings::covers);
    this.unassigned = new ArrayDeque<>(state.unassigned());
    this.restoredPositions = state.positions();
    this.commands =
        new CommandRelay(
            settings.control(),
            state.control(),
            new RegisteredTables(registries.values(), settings),
            context,
            runtime);
    this.health = new JobHealth(runtime.clock(), settings.monitoring().checkpointInterval());
    for (TableRegistry registry : state.registries()) {
      if (!settings.catalogs().containsKey(registry.catalog())) {
        // If the catalog comes back, its tables are discovered, not created.
        registry.forgetListings();
      }
      registry.releaseOutside(scope);
      if (registry.size() > 0 || settings.catalogs().containsKey(registry.catalog())) {
        registries.put(registry.catalog(), registry);
      }
    }
  }

  @Override
  public void start() {
    Map<String, SweepLoop> sweeps = new TreeMap<>();
    WatchSettings watch = settings.watch();
    settings
        .catalogs()
        .forEach(
            (catalog, loader) -> {
              TableRegistry registry = registries.computeIfAbsent(catalog, TableRegistry::new);
              CatalogClient client = CatalogClient.open(catalog, loader);
              discoveries.put(
                  catalog, new Discovery(registry, client, watch, scope, runtime, this));
              BulkDetector.of(
                      loader, client, watch.tables(), restoredPositions.commitLogs().get(catalog))
                  .filter(detector -> settings.sweeps(catalog))
                  .ifPresent(
                      detector ->
                          sweeps.put(
                              catalog, new SweepLoop(catalog, detector, watch.polling(), runtime)));
            });
    Map<String, Supplier<StatusPage>> pages =
        Map.of("/health", health::page, "/metrics", settings.monitoring()::metricsPage);
    relay =
        new HintRelay(
            settings.notifications(), restoredPositions, pages, context, discoveries, sweeps);
    // Only as a timer: Flink has one thread for these calls, which a hung catalog would take.
    context.callAsync(() -> this, (self, failure) -> tick(), 0, TICK_MS);
  }

  @Override
  public ReaderFindings findings(String catalog) {
    return statuses.findings(catalog, context.currentParallelism());
  }

  @Override
  public boolean isSweeping(String catalog) {
    return relay().isSweeping(catalog);
  }

  @Override
  public boolean canSendToReaders() {
    return pause.isOver();
  }

  @Override
  public void reconciled(
      TableRegistry registry,
      RegistryUpdate update,
      List<Cursor> starts,
      List<Baseline> baselines) {
    snapshot = registry.apply(update) ? null : snapshot;
    TableStatus first = commands.statusOfNewTable();
    starts.forEach(cursor -> unassigned.add(new TableSplit(cursor, first, null, 0)));
    assign(baselines);
    if (failures.remove(registry.catalog()) != null) {
      LOG.info("Catalog {} can be listed again", registry.catalog());
    }
    lastUpdates.put(registry.catalog(), update);
    settled.put(registry.catalog(), update.settled());
    // What readers said while the registry was being read.
    statuses.stream().forEach(status -> record(status, registry));
    publish();
  }

  @Override
  public void failed(String catalog, String cause) {
    if (failures.putIfAbsent(catalog, cause) == null) {
      LOG.warn("Cannot list catalog {}; trying again until it works: {}", catalog, cause);
    }
    publish();
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof HintReceipt receipt) {
      relay().answered(reader, receipt);
      return;
    }
    if (event instanceof CommandReceipt receipt) {
      commands.received(receipt);
      publish();
      return;
    }
    if (event instanceof StillReading after) {
      health.isPolling(reader);
      pause.stillReading(reader, after.checkpointId());
      publish();
      return;
    }
    ReaderStatus status = (ReaderStatus) event;
    Set<String> known = statuses.notFound();
    statuses.put(reader, status, runtime.clock().millis());
    for (TableRegistry registry : registries.values()) {
      status.notFound().stream()
          .filter(id -> !known.contains(id))
          .forEach(id -> registry.nameOf(id).ifPresent(this::lookInto));
      Discovery discovery = discoveries.get(registry.catalog());
      if (discovery == null || !discovery.isReadingRegistry()) {
        record(status, registry);
      }
    }
    publish();
  }

  @Override
  public void addReader(int reader) {
    statuses.remove(reader);
    sentByReader.remove(reader);
    relay().readerStarted(reader);
    commands.readerStarted(reader);
    pause.readerStarted(reader);
    health.isPolling(reader);
    publish();
  }

  @Override
  public void addSplitsBack(List<SplitBatch> splits, int reader) {
    unassigned.addAll(SplitBatch.tablesOf(splits));
    snapshot = null;
    statuses.remove(reader);
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    throw new UnsupportedOperationException("Readers are given tables without asking");
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    pause.begin(checkpointId, context.registeredReaders().keySet());
    if (snapshot == null) {
      snapshot = new EnumeratorState.Tables(registries.values(), unassigned);
    }
    return new EnumeratorState(
        snapshot, relay == null ? restoredPositions : relay.positions(), commands.state());
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    health.checkpointCompleted();
  }

  @Override
  public void notifyCheckpointAborted(long checkpointId) {
    pause.aborted(checkpointId);
    publish();
  }

  @Override
  public void close() {
    closed = true;
    Optional.ofNullable(relay).ifPresent(HintRelay::close);
    runtime.executor().shutdownNow();
    commands.close();
    discoveries.values().forEach(Discovery::close);
  }

  private void tick() {
    if (closed) {
      return;
    }
    if (pause.isOver()) {
      relay().advance();
    }
    discoveries.values().forEach(Discovery::advance);
    if (commands.advance()) {
      publish();
    }
    health.update(
        new JobHealth.Facts(
            context.currentParallelism(),
            context.registeredReaders().size(),
            discoveries.size(),
            failures.size(),
            tableCount(),
            statuses.tablesFailing()));
  }

  private HintRelay relay() {
    return requireNonNull(relay, "The enumerator has not been started");
  }

  private void record(ReaderStatus status, TableRegistry registry) {
    status
        .identified()
        .forEach((id, uuid) -> snapshot = registry.identify(id, uuid) ? null : snapshot);
    for (ReaderStatus.Done done : status.done()) {
      Optional<TableName> name = registry.nameOf(done.tableId());
      if (registry.acknowledge(done.tableId(), done.directive(), done.schemaJson(), scope)) {
        snapshot = null;
        name.ifPresent(this::lookInto);
        name.ifPresent(relay()::nameTaken);
      }
    }
  }

  private void lookInto(TableName name) {
    settled.remove(name.catalog());
    Optional.ofNullable(discoveries.get(name.catalog()))
        .ifPresent(discovery -> discovery.lookInto(name));
  }

  private void publish() {
    if (!pause.isOver()) {
      return;
    }
    assign(List.of());
    ReaderInstructions instructions = instructions();
    for (int reader : context.registeredReaders().keySet()) {
      if (!instructions.equals(sentByReader.put(reader, instructions))) {
        context.sendEventToSourceReader(reader, instructions);
      }
    }
    commands.publish();
    if (!caughtUp && isCaughtUp()) {
      caughtUp = true;
      List<String> troubles = new ArrayList<>();
      failures.forEach((catalog, cause) -> troubles.add(catalog + ": " + cause));
      statuses.stream().forEach(status -> troubles.addAll(status.troubles()));
      LOG.info("Caught up with {} tables", tableCount());
      settings.onCaughtUp().run(troubles);
    }
  }

  /** A baseline that cannot go out with its table is not kept. */
  private void assign(List<Baseline> baselines) {
    // Tables stay where they are put, so the first reader to arrive must not get them all.
    if (context.registeredReaders().size() < context.currentParallelism()) {
      return;
    }
    Map<String, Integer> owners = new HashMap<>();
    while (!unassigned.isEmpty()) {
      Map<Integer, List<TableSplit>> batch = new HashMap<>();
      for (int i = 0; i < MAX_PER_MESSAGE && !unassigned.isEmpty(); i++) {
        TableSplit split = unassigned.remove();
        nextReader = (nextReader + 1) % context.currentParallelism();
        batch.computeIfAbsent(nextReader, reader -> new ArrayList<>()).add(split);
        owners.put(split.summary().id(), nextReader);
        relay().nameTaken(split.summary().name());
      }
      Map<Integer, List<SplitBatch>> assignment = new HashMap<>();
      batch.forEach((reader, tables) -> assignment.put(reader, List.of(new SplitBatch(tables))));
      context.assignSplits(new SplitsAssignment<>(assignment));
      snapshot = null;
    }
    baselines.forEach(
        baseline ->
            context.sendEventToSourceReader(
                requireNonNull(owners.get(baseline.tableId())), baseline));
  }

  private ReaderInstructions instructions() {
    Set<String> unexplained = new HashSet<>();
    lastUpdates.values().forEach(update -> unexplained.addAll(update.unexplained()));
    for (String catalog : failures.keySet()) {
      statuses.notFound().stream()
          .filter(requireNonNull(registries.get(catalog))::tracks)
          .forEach(unexplained::add);
    }
    Collection<TableRegistry> all = registries.values();
    return new ReaderInstructions(
        all.stream()
            .flatMap(registry -> registry.directives().stream())
            .limit(MAX_PER_MESSAGE)
            .toList(),
        statuses.stream()
            .flatMap(status -> status.done().stream().map(ReaderStatus.Done::tableId))
            .filter(id -> all.stream().noneMatch(registry -> registry.tracks(id)))
            .collect(Collectors.toSet()),
        all.stream()
            .flatMap(registry -> registry.unidentified().stream())
            .collect(Collectors.toSet()),
        unexplained,
        lastUpdates.entrySet().stream()
            .filter(update -> update.getValue().anyAbsent())
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet()),
        shareBudgets(),
        Map.copyOf(failures));
  }

  /** Returns the readers' shares. */
  private Map<String, Double> shareBudgets() {
    Map<String, Double> shares = new HashMap<>();
    discoveries.forEach(
        (catalog, discovery) -> {
          discovery
              .loadPace()
              .share(statuses.anyShortOfBudget(catalog), relay().sweepsShare(catalog));
          shares.put(catalog, discovery.loadPace().readersShare());
        });
    return shares;
  }

  private boolean isCaughtUp() {
    Predicate<String> listed =
        catalog -> failures.containsKey(catalog) || settled.getOrDefault(catalog, false);
    return discoveries.keySet().stream().allMatch(listed)
        && commands.isCaughtUp()
        && statuses.allCaughtUp(context.currentParallelism(), tableCount())
        && registries.values().stream().allMatch(registry -> registry.directives().isEmpty());
  }

  private int tableCount() {
    return registries.values().stream().mapToInt(TableRegistry::size).sum();
  }
}
