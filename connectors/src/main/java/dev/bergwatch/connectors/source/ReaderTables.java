package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.policy.Glob;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one reader, and what happens next to each. Only the task's thread touches it.
 *
 * <p>A table is in one place at a time: taking a turn, waiting in its lane for one, waiting for a
 * checkpoint to hold a decision, or closed.
 */
final class ReaderTables implements AutoCloseable {
  private static final int FAILURES_TO_REPORT = 3;
  private static final long FAILING_MS_TO_REPORT = Duration.ofSeconds(20).toMillis();
  private static final Duration MAX_FIRST_RETRY = Duration.ofSeconds(1);

  private final SourceSettings settings;
  private final CheckpointTracker checkpoints;
  private final InstantSource clock;
  private final Map<String, TableSplitState> byId = new LinkedHashMap<>();
  private final Map<String, FetchExecutor> lanes = new HashMap<>();
  private final Set<TableSplitState> undecided = new LinkedHashSet<>();
  private final Set<TableSplitState> awaitingCheckpoint = new LinkedHashSet<>();
  private ReaderInstructions orders = ReaderInstructions.NONE;
  private Map<String, Directive> directives = Map.of();

  ReaderTables(
      SourceSettings settings,
      CheckpointTracker checkpoints,
      FetchQueue outbox,
      InstantSource clock) {
    this.settings = settings;
    this.checkpoints = checkpoints;
    this.clock = clock;
    settings
        .catalogs()
        .forEach((name, loader) -> lanes.put(name, new FetchExecutor(name, loader, outbox, clock)));
  }

  Collection<TableSplitState> all() {
    return byId.values();
  }

  ReaderInstructions orders() {
    return orders;
  }

  void add(TableSplit split, boolean restored) {
    TableSplitState table = new TableSplitState(split, settings.watch(), clock);
    // That the table exists, under this id and from this start, is itself a decision.
    table.decisionMark = restored ? CheckpointTracker.RESTORED : checkpoints.mark();
    Duration timeout = settings.transactionTimeout();
    table.deliveryUncertain =
        timeout != null
            && split.uncommittedSinceMs() != 0
            && clock.millis() - split.uncommittedSinceMs() > timeout.toMillis();
    byId.put(table.id(), table);
    undecided.add(table);
  }

  void obey(ReaderInstructions latest) {
    orders = latest;
    directives =
        latest.directives().stream()
            .collect(Collectors.toMap(Directive::tableId, directive -> directive));
    directives.keySet().stream().map(byId::get).filter(Objects::nonNull).forEach(undecided::add);
    latest
        .forget()
        .forEach(
            id ->
                byId.computeIfPresent(id, (key, table) -> table.standing.closed() ? null : table));
  }

  void checkpointCompleted() {
    undecided.addAll(awaitingCheckpoint);
    awaitingCheckpoint.clear();
  }

  /** Emits the notices that may go out now, and starts the turns that are due. */
  void advance(int readers, BiConsumer<TableSplitState, Event> out) {
    for (FetchExecutor lane : lanes.values()) {
      lane.abandonStalled()
          .forEach(
              turn ->
                  ended(
                      turn,
                      new FetchResult(
                          FetchResult.Kind.FAILED, "The catalog or its storage does not answer"),
                      out));
    }
    List<TableSplitState> tables = List.copyOf(undecided);
    undecided.clear();
    tables.stream()
        .filter(table -> table.turn == null)
        .forEach(table -> decide(table, event -> out.accept(table, event)));
    lanes.forEach(
        (catalog, lane) -> {
          double share = orders.busyCatalogs().contains(catalog) ? 0.5 : 1;
          lane.dispatch(
              share * settings.watch().polling().maxPollsPerSecond() / readers, this::renamedTo);
        });
  }

  /** All of the turn's events have been emitted. */
  void ended(FetchTask turn, FetchResult ending, BiConsumer<TableSplitState, Event> out) {
    TableSplitState table = turn.table();
    long nowMs = clock.millis();
    requireNonNull(laneOf(table)).ended(turn);
    table.turn = null;
    table.token = null;
    table.polledAtMs = turn.startedMs();
    table.dueMs = turn.startedMs() + table.interval.toMillis();
    table.behind = ending.kind() == FetchResult.Kind.DEFERRED;
    if (ending.kind() != FetchResult.Kind.FAILED) {
      table.displaced = ending.kind() == FetchResult.Kind.DISPLACED;
    }
    String cause = null;
    switch (ending.kind()) {
      case CAUGHT_UP -> caughtUp(turn, ending.detail(), out);
      case DECIDED -> hold(table, table.standing);
      case READABLE -> hold(table, table.standing.holding(new LifecycleChange.Recovered(), nowMs));
      case FAILED -> cause = ending.detail();
      case DISPLACED -> {
        table.lostHead();
        if (orders.unexplained().contains(table.id())) {
          cause =
              "The catalog does not find the table, but its listing does not show that it is gone";
        }
      }
      case DOUBTED, FINISHED, DEFERRED -> {}
    }
    if (cause == null) {
      table.backoff.reset();
    } else {
      failed(turn, cause, nowMs);
    }
    undecided.add(table);
  }

  @Override
  public void close() {
    lanes.values().forEach(FetchExecutor::close);
  }

  private void decide(TableSplitState table, Consumer<Event> out) {
    FetchExecutor lane = laneOf(table);
    if (lane != null) {
      lane.unschedule(table);
    }
    if (table.deliveryUncertain) {
      table.deliveryUncertain = false;
      LifecycleEvents.tellDeliveryUncertain(
          table,
          settings.watch().settingsOf(table.cursor.name().key()).resync(),
          clock.millis(),
          out);
    }
    if (checkpoints.hold(table.decisionMark) && table.standing.held() != null) {
      TableName name = table.cursor.name();
      if (table.standing.holdsDirective()) {
        table.directiveMark = checkpoints.mark();
      }
      LifecycleEvents.tell(table, out);
      if (!table.cursor.name().equals(name)) {
        table.configure(settings.watch(), clock);
        table.displaced = false;
      }
      if (table.failing()) {
        table.reachedHead(checkpoints.mark());
      }
    }
    Directive directive = pendingDirective(table);
    if (directive != null
        && table.standing.held() == null
        && (lane == null || renamedTo(table) == null)) {
      hold(table, table.standing.holding(directive, clock.millis()));
    }
    if (!checkpoints.hold(table.decisionMark)) {
      awaitingCheckpoint.add(table);
    } else if (lane != null
        && !table.standing.closed()
        && (directive != null || settings.covers(table.cursor.name()))) {
      lane.schedule(table);
    }
  }

  private void caughtUp(
      FetchTask turn, @Nullable String token, BiConsumer<TableSplitState, Event> out) {
    TableSplitState table = turn.table();
    table.token = token;
    table.reachedHead(checkpoints.mark());
    table.activity.polled(turn.from(), table.cursor, turn.startedMs());
    if (turn.startedMs() - table.tickedAtMs >= settings.tickInterval().toMillis()
        && Glob.anyMatches(settings.tickedTables(), table.cursor.name().key())) {
      table.tickedAtMs = turn.startedMs();
      out.accept(
          table,
          table
              .cursor
              .scope(turn.startedMs(), "current/" + turn.startedMs())
              .event(EventType.TABLE_CURRENT, new NoData()));
    }
  }

  /** One failure is retried without a word; an episode is reported once. */
  private void failed(FetchTask turn, String cause, long nowMs) {
    TableSplitState table = turn.table();
    if (table.backoff.failures() == 0) {
      table.firstFailureMs = turn.advancedAtMs();
    }
    long retryAtMs =
        nowMs + table.backoff.nextMs(Collections.min(List.of(table.interval, MAX_FIRST_RETRY)));
    if (table.failing()) {
      table.reachedHead(checkpoints.mark());
    } else if (table.backoff.failures() >= FAILURES_TO_REPORT
        || nowMs - table.firstFailureMs >= FAILING_MS_TO_REPORT) {
      hold(table, table.standing.holding(new LifecycleChange.Failed(cause), nowMs));
    }
    table.dueMs = retryAtMs;
  }

  private void hold(TableSplitState table, TableStatus standing) {
    table.standing = standing;
    table.decisionMark = checkpoints.mark();
    table.dueMs = 0;
  }

  private @Nullable Directive pendingDirective(TableSplitState table) {
    Directive directive = directives.get(table.id());
    return directive != null && directive.number() > table.standing.directives() ? directive : null;
  }

  /**
   * A version is not split between two Kafka keys: it is finished first, by the new name's files.
   */
  private @Nullable TableName renamedTo(TableSplitState table) {
    Directive directive = pendingDirective(table);
    return directive != null
            && directive.notice() instanceof LifecycleChange.Renamed renamed
            && table.cursor.transition() != null
            && table.cursor.begun()
        ? renamed.to()
        : null;
  }

  /** Null if its catalog has left the configuration. */
  private @Nullable FetchExecutor laneOf(TableSplitState table) {
    return lanes.get(table.cursor.name().catalog());
  }
}
