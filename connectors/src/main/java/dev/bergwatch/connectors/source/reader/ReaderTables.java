package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.lifecycle.Directive;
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

  private final ReaderContext context;
  private final ReaderStats stats = new ReaderStats();
  private final Map<String, FetchExecutor> executors = new LinkedHashMap<>();
  private final Map<String, TableSplitState> byId = new LinkedHashMap<>();

  /** Those that have had an input since they last advanced. */
  private final Set<TableSplitState> woken = new LinkedHashSet<>();

  private final Set<TableSplitState> awaitingCheckpoint = new LinkedHashSet<>();
  private final Set<TableSplitState> closed = new LinkedHashSet<>();

  /** The UUIDs that the enumerator has asked for, by table id. */
  private final Map<String, String> identified = new HashMap<>();

  private ReaderInstructions instructions = ReaderInstructions.NONE;

  ReaderTables(ReaderContext context, FetchQueue queue) {
    this.context = context;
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
                executors.put(
                    name,
                    new FetchExecutor(
                        CatalogClient.open(name, loader), queue, large, context.runtime())));
  }

  void add(List<TableSplit> splits, boolean restored) {
    for (TableSplit split : splits) {
      TableSplitState table = new TableSplitState(split, restored, context);
      byId.put(table.id(), table);
      woken.add(table);
    }
    follow(instructions);
  }

  void follow(ReaderInstructions latest) {
    instructions = latest;
    for (Directive directive : latest.directives()) {
      TableSplitState table = byId.get(directive.tableId());
      if (table != null) {
        table.onDirective(directive);
        woken.add(table);
      }
    }
    own(latest.forget().stream()).filter(closed::remove).forEach(table -> byId.remove(table.id()));
    identified.clear();
    own(latest.unidentified().stream()).forEach(this::identify);
  }

  void checkpointCompleted() {
    woken.addAll(awaitingCheckpoint);
    awaitingCheckpoint.clear();
  }

  /** Emits the lifecycle events that may go out now, and starts the fetches that are due. */
  void advance(int readers, Consumer<Event> out) {
    for (FetchExecutor executor : executors.values()) {
      executor.cancelStuck().forEach((task, result) -> ended(task, result, out));
    }
    for (TableSplitState table : woken) {
      if (table.phase() != TableSplitState.Phase.FETCHING && table.equals(byId.get(table.id()))) {
        table.advance(out);
        file(table);
      }
    }
    woken.clear();
    executors.forEach(
        (catalog, executor) -> {
          double share = instructions.busyCatalogs().contains(catalog) ? 0.5 : 1;
          executor.dispatch(
              share * context.settings().watch().polling().maxPollsPerSecond() / readers,
              tableId -> requireNonNull(byId.get(tableId)).onFetchStart());
        });
  }

  /** Null if the fetch was given up on, and its table has gone on from its own cursor. */
  @Nullable TableSplitState tableOf(FetchTask task) {
    return executorOf(task).isRunning(task) ? byId.get(task.request().from().tableId()) : null;
  }

  /** All of a batch's events are out. */
  void emitted(FetchQueue.Batch batch, TableSplitState table, Consumer<Event> out) {
    if (batch.result() == null) {
      stats.update(table, batch.task().isLarge());
    } else {
      context.metrics().polled(batch.result());
      ended(batch.task(), batch.result(), out);
    }
  }

  /** Flink stores operator state whole, so this alone visits every table. */
  List<TableSplit> snapshot() {
    return byId.values().stream().map(TableSplitState::snapshot).toList();
  }

  ReaderStats stats() {
    return stats;
  }

  Map<String, String> failingCatalogs() {
    return instructions.failingCatalogs();
  }

  ReaderStatus status(List<Heartbeat.Trouble> failing) {
    List<ReaderStatus.Done> done =
        Stream.concat(
                closed.stream(), own(instructions.directives().stream().map(Directive::tableId)))
            .distinct()
            .flatMap(table -> table.acknowledgement().stream())
            .limit(MAX_ACKNOWLEDGEMENTS)
            .toList();
    return new ReaderStatus(
        byId.size(),
        stats.notFound(),
        stats.neverFound(),
        done,
        Map.copyOf(identified),
        instructions.searchingCatalogs().stream()
            .collect(
                Collectors.toMap(
                    catalog -> catalog, catalog -> stats.checkAgesMs(catalog, context.nowMs()))),
        closed.isEmpty() && stats.isCaughtUp(context.checkpoints()),
        failing.stream().map(table -> table.name() + ": " + table.cause()).toList());
  }

  @Override
  public void close() {
    executors.values().forEach(FetchExecutor::close);
  }

  private void ended(FetchTask task, FetchResult result, Consumer<Event> out) {
    TableSplitState table = requireNonNull(tableOf(task));
    executorOf(task).ended(task);
    table.onFetchEnd(result, instructions.unexplained().contains(table.id()), out);
    file(table);
  }

  private void file(TableSplitState table) {
    // There is none if the table's catalog has left the configuration.
    Optional.ofNullable(executors.get(table.cursor().name().catalog()))
        .ifPresent(executor -> executor.reschedule(table));
    switch (table.phase()) {
      case AWAITING_CHECKPOINT -> awaitingCheckpoint.add(table);
      case CLOSED -> closed.add(table);
      case IDLE, FETCHING -> {}
    }
    stats.update(table, false);
    identify(table);
  }

  private void identify(TableSplitState table) {
    String uuid = table.cursor().uuid();
    if (uuid != null && instructions.unidentified().contains(table.id())) {
      identified.put(table.id(), uuid);
    }
  }

  private Stream<TableSplitState> own(Stream<String> tableIds) {
    return tableIds.map(byId::get).filter(Objects::nonNull);
  }

  private FetchExecutor executorOf(FetchTask task) {
    return requireNonNull(executors.get(task.request().from().name().catalog()));
  }
}
