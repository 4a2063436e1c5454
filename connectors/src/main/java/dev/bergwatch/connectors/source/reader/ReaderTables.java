package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.source.split.Baseline;
import dev.bergwatch.connectors.source.split.HintBatch;
import dev.bergwatch.connectors.source.split.HintReceipt;
import dev.bergwatch.connectors.source.split.ReaderInstructions;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.Heartbeat;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of one reader: it hands each its inputs, and files it by the phase that follows. */
final class ReaderTables implements AutoCloseable {
  /** What a large fetch's open manifests and events take, with as much again to spare. */
  private static final long LARGE_FETCH_BYTES = 8 << 20;

  /** Half of a catalog's threads, so that quick fetches always find one. */
  private static final int MAX_LARGE_FETCHES = 64;

  /** Each holds a schema. The others follow once these are acknowledged. */
  private static final int MAX_ACKNOWLEDGEMENTS = 200;

  /** Of baselines that wait for a checkpoint. Beyond it, tables are loaded again. */
  private static final long MAX_BASELINE_BYTES = 32 << 20;

  private final ReaderContext context;
  private final ReaderStats stats = new ReaderStats();
  private final Map<String, ReaderCatalog> catalogs = new LinkedHashMap<>();
  private final Map<String, TableSplitState> byId = new LinkedHashMap<>();

  /** Those that have had an input since they last advanced. */
  private final Set<TableSplitState> changed = new LinkedHashSet<>();

  private final Set<TableSplitState> awaitingCheckpoint = new LinkedHashSet<>();
  private final Set<TableSplitState> closed = new LinkedHashSet<>();

  /** The UUIDs that the enumerator has asked for, by table id. */
  private final Map<String, String> identified = new HashMap<>();

  private ReaderInstructions instructions = ReaderInstructions.NONE;

  /** By table id. */
  private final Map<String, Baseline> baselines = new HashMap<>();

  private long baselineBytes;
  private final ReaderCommands commands;

  ReaderTables(ReaderContext context, FetchQueue queue) {
    this.context = context;
    this.commands = new ReaderCommands(context.checkpoints(), byId, changed::add);
    // Each catalog has its own, so that one's backfills or hung storage hold up no other.
    long affordable =
        context.runtime().memory().capacity()
            / LARGE_FETCH_BYTES
            / context.settings().catalogs().size();
    int large = (int) Math.max(1, Math.min(MAX_LARGE_FETCHES, affordable));
    context
        .settings()
        .catalogs()
        .forEach(
            (name, loader) ->
                catalogs.put(
                    name,
                    new ReaderCatalog(
                        name,
                        new FetchExecutor(
                            CatalogClient.open(name, loader), queue, large, context.runtime()),
                        context)));
  }

  void add(List<TableSplit> splits, boolean restored) {
    for (TableSplit split : splits) {
      TableSplitState table = new TableSplitState(split, restored, context);
      byId.put(table.id(), table);
      changed.add(table);
      index(table);
      commands.added(table);
    }
    follow(instructions);
  }

  void follow(ReaderInstructions latest) {
    instructions = latest;
    for (Directive directive : latest.directives()) {
      TableSplitState table = byId.get(directive.tableId());
      if (table != null) {
        table.onDirective(directive);
        changed.add(table);
      }
    }
    own(latest.forget().stream()).filter(closed::remove).forEach(table -> byId.remove(table.id()));
    identified.clear();
    own(latest.unidentified().stream()).forEach(this::identify);
  }

  HintReceipt route(HintBatch batch) {
    ReaderCatalog catalog = requireNonNull(catalogs.get(batch.catalog()));
    Set<String> unknownFolders = catalog.route(batch, changed::add);
    if (batch.sweep() != null) {
      own(catalog.swept().takeDueSignals().stream()).forEach(changed::add);
    }
    return new HintReceipt(batch.catalog(), unknownFolders);
  }

  void offer(Baseline baseline) {
    if (byId.containsKey(baseline.tableId())
        && baselineBytes < MAX_BASELINE_BYTES
        && baselines.putIfAbsent(baseline.tableId(), baseline) == null) {
      baselineBytes += baseline.sizeBytes();
    }
  }

  void checkpointCompleted() {
    changed.addAll(awaitingCheckpoint);
    awaitingCheckpoint.clear();
  }

  /** Emits the lifecycle events that may go out now, and starts the fetches that are due. */
  void advance(int readers, Consumer<Event> out) {
    for (ReaderCatalog catalog : catalogs.values()) {
      catalog.executor().cancelStuck().forEach((task, result) -> ended(task, result, out));
    }
    commands.advance(out);
    for (TableSplitState table : changed) {
      if (table.phase() != TableSplitState.Phase.FETCHING && table.equals(byId.get(table.id()))) {
        table.advance(out);
        useBaseline(table, out);
        file(table, out);
      }
    }
    changed.clear();
    int budget = context.settings().watch().polling().maxPollsPerSecond();
    catalogs.forEach(
        (name, catalog) ->
            catalog.dispatch(
                instructions.budgetShares().getOrDefault(name, 1.0) * budget / readers,
                tableId -> requireNonNull(byId.get(tableId)).onFetchStart()));
  }

  /** Null if the fetch was given up on, and its table has gone on from its own cursor. */
  @Nullable TableSplitState tableOf(FetchTask task) {
    return executorOf(task).isRunning(task) ? byId.get(task.request().from().tableId()) : null;
  }

  /** All of a batch's events are out. */
  void emitted(FetchQueue.Batch batch, TableSplitState table, Consumer<Event> out) {
    if (batch.result() == null) {
      stats.update(table, batch.task().isLarge(), false);
    } else {
      context.metrics().polled(batch.result());
      ended(batch.task(), batch.result(), out);
    }
  }

  /** Flink stores operator state whole, so this alone visits every table. */
  List<TableSplit> snapshot() {
    return byId.values().stream().map(TableSplitState::snapshot).toList();
  }

  ReaderCommands commands() {
    return commands;
  }

  ReaderStats stats() {
    return stats;
  }

  /** When the table that has waited longest was last polled or swept. */
  long oldestPollMs() {
    return catalogs.values().stream()
        .mapToLong(catalog -> catalog.swept().checkedAtMs())
        .reduce(stats.oldestPollMs(context.nowMs()), Math::min);
  }

  Map<String, String> failingCatalogs() {
    return instructions.failingCatalogs();
  }

  ReaderStatus status(Heartbeat heartbeat) {
    List<ReaderStatus.Done> done =
        Stream.concat(
                closed.stream(), own(instructions.directives().stream().map(Directive::tableId)))
            .distinct()
            .flatMap(table -> table.acknowledgement().stream())
            .limit(MAX_ACKNOWLEDGEMENTS)
            .toList();
    return new ReaderStatus(
        byId.size(),
        heartbeat.tablesFailing(),
        stats.notFound(),
        stats.neverFound(),
        done,
        Map.copyOf(identified),
        instructions.searchingCatalogs().stream()
            .collect(Collectors.toMap(name -> name, this::checkAges)),
        catalogs.entrySet().stream()
            .filter(catalog -> catalog.getValue().isShortOfBudget())
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet()),
        closed.isEmpty() && stats.isCaughtUp(context.checkpoints()),
        heartbeat.failing().stream().map(table -> table.name() + ": " + table.cause()).toList());
  }

  @Override
  public void close() {
    catalogs.values().forEach(ReaderCatalog::close);
  }

  private ReaderStatus.CheckAges checkAges(String catalog) {
    return stats.checkAges(
        catalog, requireNonNull(catalogs.get(catalog)).swept().checkedAtMs(), context.nowMs());
  }

  private void useBaseline(TableSplitState table, Consumer<Event> out) {
    Baseline baseline =
        table.phase() == TableSplitState.Phase.AWAITING_CHECKPOINT
            ? null
            : baselines.remove(table.id());
    if (baseline != null) {
      baselineBytes -= baseline.sizeBytes();
      table.onBaseline(baseline, out);
    }
  }

  private void ended(FetchTask task, FetchResult result, Consumer<Event> out) {
    TableSplitState table = requireNonNull(tableOf(task));
    executorOf(task).ended(task);
    table.onFetchEnd(result, instructions.unexplained().contains(table.id()), out);
    file(table, out);
  }

  /** At once, since a hint may be the very next message. */
  private void index(TableSplitState table) {
    catalogOf(table).ifPresent(catalog -> catalog.index(table));
  }

  private void file(TableSplitState table, Consumer<Event> out) {
    boolean swept = catalogOf(table).map(catalog -> catalog.reschedule(table, out)).orElse(false);
    switch (table.phase()) {
      case AWAITING_CHECKPOINT -> awaitingCheckpoint.add(table);
      case CLOSED -> closed.add(table);
      case IDLE, FETCHING -> {}
    }
    stats.update(table, false, swept);
    identify(table);
    table.releaseCursor();
  }

  /** There is none if the table's catalog has left the configuration. */
  private Optional<ReaderCatalog> catalogOf(TableSplitState table) {
    return Optional.ofNullable(catalogs.get(table.summary().name().catalog()));
  }

  private void identify(TableSplitState table) {
    String uuid = table.summary().uuid();
    if (uuid != null && instructions.unidentified().contains(table.id())) {
      identified.put(table.id(), uuid);
    }
  }

  private Stream<TableSplitState> own(Stream<String> tableIds) {
    return tableIds.map(byId::get).filter(Objects::nonNull);
  }

  private FetchExecutor executorOf(FetchTask task) {
    return requireNonNull(catalogs.get(task.request().from().name().catalog())).executor();
  }
}
