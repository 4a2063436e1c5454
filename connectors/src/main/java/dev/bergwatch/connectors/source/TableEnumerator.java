package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.lifecycle.CatalogObservation;
import dev.bergwatch.connectors.lifecycle.Reconciler;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.lifecycle.WatchScope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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
final class TableEnumerator
    implements SplitEnumerator<TableSplit, EnumeratorState>, Discovery.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(TableEnumerator.class);

  /** Splits and directives may hold a schema, and a message must fit Flink's 10 MB frame. */
  private static final int MAX_PER_MESSAGE = 200;

  private final SourceSettings settings;
  private final SplitEnumeratorContext<TableSplit> context;
  private final WatchScope selection;
  private final Map<String, TableRegistry> registries = new TreeMap<>();
  private final Deque<TableSplit> unassigned;
  private final Map<String, Discovery> discoveries = new HashMap<>();

  // By catalog: how its last listing ended.
  private final Map<String, Reconciler.Result> results = new HashMap<>();
  private final Map<String, String> failures = new TreeMap<>();

  // By reader.
  private final Map<Integer, ReaderStatus> reports = new HashMap<>();
  private final Map<Integer, ReaderInstructions> ordersSent = new HashMap<>();

  private int nextReader;
  private boolean caughtUp;

  TableEnumerator(
      SourceSettings settings, SplitEnumeratorContext<TableSplit> context, EnumeratorState state) {
    this.settings = settings;
    this.context = context;
    this.selection = new WatchScope(settings.watch().selection(), settings::covers);
    this.unassigned = new ArrayDeque<>(state.unassigned());
    for (TableRegistry registry : state.registries()) {
      if (!settings.catalogs().containsKey(registry.catalog())) {
        // If the catalog comes back, its tables are discovered, not created.
        registry.forgetListings();
      }
      registries.put(registry.catalog(), registry);
    }
    settings
        .catalogs()
        .keySet()
        .forEach(name -> registries.computeIfAbsent(name, TableRegistry::new));
    registries.values().forEach(registry -> registry.release(settings::covers));
  }

  @Override
  public void start() {
    settings
        .catalogs()
        .forEach(
            (name, loader) ->
                discoveries.put(
                    name,
                    new Discovery(
                        name, loader, settings.watch(), this, context::runInCoordinatorThread)));
    discoveries.values().forEach(Discovery::start);
  }

  @Override
  public CatalogObservation listed(String catalog, Listing listing) {
    return new CatalogObservation(
        requireNonNull(registries.get(catalog)), selection, listing, displaced());
  }

  @Override
  public Reconciler.Result examined(String catalog, CatalogObservation evidence) {
    Duration patience =
        settings.watch().dropPatience(requireNonNull(registries.get(catalog)).size());
    Reconciler.Result result = Reconciler.decide(evidence, System.currentTimeMillis(), patience);
    result.admitted().forEach(cursor -> unassigned.add(new TableSplit(cursor, TableStatus.NEW, 0)));
    if (failures.remove(catalog) != null) {
      LOG.info("Catalog {} can be listed again", catalog);
    }
    results.put(catalog, result);
    publish();
    return result;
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
    ReaderStatus report = (ReaderStatus) event;
    Set<String> knownDisplaced = displaced();
    reports.put(reader, report);
    for (TableRegistry registry : registries.values()) {
      report.identified().forEach(registry::identify);
      boolean news =
          report.displaced().stream()
              .anyMatch(id -> registry.tracks(id) && !knownDisplaced.contains(id));
      for (ReaderStatus.Done done : report.done()) {
        if (registry.acknowledge(done.tableId(), done.directive(), done.schemaJson())) {
          // It was renamed under the globs of an earlier run, perhaps.
          registry.release(settings::covers);
          news = true;
        }
      }
      Discovery discovery = discoveries.get(registry.catalog());
      if (news && discovery != null) {
        results.remove(registry.catalog());
        discovery.nudge();
      }
    }
    publish();
  }

  @Override
  public void addReader(int reader) {
    reports.remove(reader);
    ordersSent.remove(reader);
    publish();
  }

  @Override
  public void addSplitsBack(List<TableSplit> splits, int reader) {
    unassigned.addAll(splits);
    reports.remove(reader);
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    throw new UnsupportedOperationException("Readers are given tables without asking");
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    return EnumeratorState.of(registries.values(), unassigned);
  }

  @Override
  public void close() {
    discoveries.values().forEach(Discovery::close);
  }

  private void publish() {
    // Tables stay where they are put, so the first reader to arrive must not get them all.
    if (context.registeredReaders().size() == context.currentParallelism()) {
      assign();
    }
    for (int reader : context.registeredReaders().keySet()) {
      ReaderInstructions orders = ordersFor(reader);
      if (!orders.equals(ordersSent.put(reader, orders))) {
        context.sendEventToSourceReader(reader, orders);
      }
    }
    if (!caughtUp && isCaughtUp()) {
      caughtUp = true;
      List<String> troubles = new ArrayList<>();
      failures.forEach((catalog, cause) -> troubles.add(catalog + ": " + cause));
      reports.values().forEach(report -> troubles.addAll(report.troubles()));
      LOG.info("Caught up with {} tables", tableCount());
      Optional.ofNullable(settings.onCaughtUp()).ifPresent(action -> action.run(troubles));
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
    }
  }

  private ReaderInstructions ordersFor(int reader) {
    ReaderStatus report = reports.get(reader);
    Set<String> forget = new HashSet<>();
    if (report != null) {
      report.done().stream()
          .map(ReaderStatus.Done::tableId)
          .filter(id -> registries.values().stream().noneMatch(r -> r.tracks(id)))
          .forEach(forget::add);
    }
    Set<String> unexplained = new HashSet<>();
    Set<String> busy = new HashSet<>();
    results.forEach(
        (catalog, result) -> {
          unexplained.addAll(result.unexplained());
          if (result.unloaded() > 0) {
            busy.add(catalog);
          }
        });
    failures
        .keySet()
        .forEach(
            catalog ->
                displaced().stream()
                    .filter(requireNonNull(registries.get(catalog))::tracks)
                    .forEach(unexplained::add));
    return new ReaderInstructions(
        registries.values().stream()
            .flatMap(registry -> registry.directives().stream())
            .limit(MAX_PER_MESSAGE)
            .toList(),
        forget,
        registries.values().stream()
            .flatMap(registry -> registry.unidentified().stream())
            .collect(Collectors.toSet()),
        unexplained,
        busy,
        Map.copyOf(failures));
  }

  private boolean isCaughtUp() {
    boolean listed =
        discoveries.keySet().stream()
            .allMatch(
                name ->
                    failures.containsKey(name)
                        || Optional.ofNullable(results.get(name))
                            .filter(Reconciler.Result::settled)
                            .isPresent());
    return listed
        && reports.size() == context.currentParallelism()
        && reports.values().stream().allMatch(ReaderStatus::caughtUp)
        && reports.values().stream().mapToInt(ReaderStatus::tables).sum() == tableCount()
        && registries.values().stream().allMatch(registry -> registry.directives().isEmpty());
  }

  private int tableCount() {
    return registries.values().stream().mapToInt(TableRegistry::size).sum();
  }

  private Set<String> displaced() {
    return reports.values().stream()
        .flatMap(report -> report.displaced().stream())
        .collect(Collectors.toSet());
  }
}
