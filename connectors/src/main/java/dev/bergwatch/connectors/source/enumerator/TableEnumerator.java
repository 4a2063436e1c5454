package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.lifecycle.ReaderFindings;
import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.lifecycle.WatchScope;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.split.ReaderInstructions;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.source.split.TableStatus;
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
    implements SplitEnumerator<TableSplit, EnumeratorState>, Discovery.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(TableEnumerator.class);
  private static final long TICK_MS = 20;

  /** Splits and directives may hold a schema, and a message must fit Flink's 10 MB frame. */
  private static final int MAX_PER_MESSAGE = 200;

  private final SourceSettings settings;
  private final SplitEnumeratorContext<TableSplit> context;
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

  /** Null once anything that it holds has changed. */
  private @Nullable EnumeratorState snapshot;

  private int nextReader;
  private boolean caughtUp;

  public TableEnumerator(
      SourceSettings settings,
      SplitEnumeratorContext<TableSplit> context,
      EnumeratorState state,
      SourceRuntime runtime) {
    this.settings = settings;
    this.context = context;
    this.runtime = runtime;
    this.scope = new WatchScope(settings.watch().selection(), settings::covers);
    this.unassigned = new ArrayDeque<>(state.unassigned());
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
    for (String catalog : settings.catalogs().keySet()) {
      TableRegistry registry = registries.computeIfAbsent(catalog, TableRegistry::new);
      discoveries.put(catalog, new Discovery(registry, settings, scope, runtime, this));
    }
    // Only as a timer: Flink has one thread for these calls, which a hung catalog would take.
    context.callAsync(
        () -> this,
        (self, failure) -> discoveries.values().forEach(Discovery::advance),
        0,
        TICK_MS);
  }

  @Override
  public ReaderFindings findings(String catalog) {
    return statuses.findings(catalog, context.currentParallelism());
  }

  @Override
  public void reconciled(TableRegistry registry, RegistryUpdate update) {
    snapshot = registry.apply(update) ? null : snapshot;
    update.admitted().forEach(cursor -> unassigned.add(new TableSplit(cursor, TableStatus.NEW, 0)));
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
    ReaderStatus status = (ReaderStatus) event;
    Set<String> known = statuses.notFound();
    statuses.put(reader, status, runtime.clock().millis());
    for (TableRegistry registry : registries.values()) {
      if (status.notFound().stream().anyMatch(id -> registry.tracks(id) && !known.contains(id))) {
        listAgain(registry);
      }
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
    publish();
  }

  @Override
  public void addSplitsBack(List<TableSplit> splits, int reader) {
    unassigned.addAll(splits);
    snapshot = null;
    statuses.remove(reader);
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    throw new UnsupportedOperationException("Readers are given tables without asking");
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    if (snapshot == null) {
      snapshot = new EnumeratorState(registries.values(), unassigned);
    }
    return snapshot;
  }

  @Override
  public void close() {
    runtime.executor().shutdownNow();
    discoveries.values().forEach(Discovery::close);
  }

  private void record(ReaderStatus status, TableRegistry registry) {
    status
        .identified()
        .forEach((id, uuid) -> snapshot = registry.identify(id, uuid) ? null : snapshot);
    for (ReaderStatus.Done done : status.done()) {
      if (registry.acknowledge(done.tableId(), done.directive(), done.schemaJson(), scope)) {
        snapshot = null;
        listAgain(registry);
      }
    }
  }

  private void listAgain(TableRegistry registry) {
    settled.remove(registry.catalog());
    Optional.ofNullable(discoveries.get(registry.catalog())).ifPresent(Discovery::wake);
  }

  private void publish() {
    // Tables stay where they are put, so the first reader to arrive must not get them all.
    if (context.registeredReaders().size() == context.currentParallelism()) {
      assign();
    }
    ReaderInstructions instructions = instructions();
    for (int reader : context.registeredReaders().keySet()) {
      if (!instructions.equals(sentByReader.put(reader, instructions))) {
        context.sendEventToSourceReader(reader, instructions);
      }
    }
    if (!caughtUp && isCaughtUp()) {
      caughtUp = true;
      List<String> troubles = new ArrayList<>();
      failures.forEach((catalog, cause) -> troubles.add(catalog + ": " + cause));
      statuses.stream().forEach(status -> troubles.addAll(status.troubles()));
      LOG.info("Caught up with {} tables", tableCount());
      settings.onCaughtUp().run(troubles);
    }
  }

  private void assign() {
    while (!unassigned.isEmpty()) {
      Map<Integer, List<TableSplit>> batch = new HashMap<>();
      for (int i = 0; i < MAX_PER_MESSAGE && !unassigned.isEmpty(); i++) {
        nextReader = (nextReader + 1) % context.currentParallelism();
        batch.computeIfAbsent(nextReader, reader -> new ArrayList<>()).add(unassigned.remove());
      }
      context.assignSplits(new SplitsAssignment<>(batch));
      snapshot = null;
    }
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
        catalogsWhere(RegistryUpdate::anyAbsent),
        catalogsWhere(update -> update.unloaded() > 0),
        Map.copyOf(failures));
  }

  private Set<String> catalogsWhere(Predicate<RegistryUpdate> condition) {
    return lastUpdates.entrySet().stream()
        .filter(entry -> condition.test(entry.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private boolean isCaughtUp() {
    Predicate<String> listed =
        catalog -> failures.containsKey(catalog) || settled.getOrDefault(catalog, false);
    return discoveries.keySet().stream().allMatch(listed)
        && statuses.allCaughtUp(context.currentParallelism(), tableCount())
        && registries.values().stream().allMatch(registry -> registry.directives().isEmpty());
  }

  private int tableCount() {
    return registries.values().stream().mapToInt(TableRegistry::size).sum();
  }
}
