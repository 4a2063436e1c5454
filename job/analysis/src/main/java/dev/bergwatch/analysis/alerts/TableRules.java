package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.feed.TableEnd;
import dev.bergwatch.analysis.feed.TableFeed;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableChange;
import dev.bergwatch.model.event.TableCurrent;
import dev.bergwatch.model.event.ViewChanged;
import dev.bergwatch.model.event.ViewData;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every rule that concerns a single table: its state and an event in, alerts and ready partitions
 * out.
 */
public final class TableRules implements TableFeed<TableState, Event> {
  private final AlertSettings settings;
  private final Predicate<String> startsAtHead;
  private final CustomRules custom;
  private final long foldMs;
  private final Set<EventType> inputs;

  /**
   * Compiles the rules.
   *
   * @param startsAtHead whether a table's baseline is its present, with no history to follow
   * @param onRuleFailure runs whenever a user's rule fails on an event
   */
  public TableRules(
      AlertSettings settings, Predicate<String> startsAtHead, Runnable onRuleFailure) {
    this.settings = settings;
    this.startsAtHead = startsAtHead;
    this.custom = new CustomRules(settings.rules(), onRuleFailure);
    this.foldMs = settings.foldWindow().toMillis();
    this.inputs = inputsOf(settings);
  }

  public static Set<EventType> inputsOf(AlertSettings settings) {
    return Stream.of(EventType.values())
        .filter(
            type ->
                switch (type) {
                  case FILE_INSPECTED,
                      TABLE_CURRENT,
                      TABLE_HISTORY,
                      TABLE_RELEASED,
                      TABLE_DESCRIBED ->
                      true;
                  // The bulk of the stream, of which no built-in rule needs anything.
                  case SNAPSHOT_ADDED, SNAPSHOT_COMPLETED, SNAPSHOT_REMOVED ->
                      !settings.rules().isEmpty();
                  case PARTITION_PUBLISHED ->
                      !settings.rules().isEmpty() || !settings.data().readiness().isEmpty();
                  default ->
                      type.route() == EventType.Route.TABLE
                          || (type.shownToRules() && !settings.rules().isEmpty());
                })
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public Set<EventType> inputs() {
    return inputs;
  }

  @Override
  public StateCodec<TableState> codec() {
    return StateFormats.TABLE;
  }

  @Override
  public @Nullable TableState onEvent(
      @Nullable TableState known,
      Event encoded,
      ChangeEvent event,
      long nowMs,
      Consumer<Event> out) {
    if (event.type() == EventType.TABLE_DESCRIBED) {
      // No rule sees it: asking about a table must not change what is said of it later.
      if (known != null) {
        known.standing.values().forEach(raised -> out.accept(Cause.describe(raised, event.id())));
      }
      return known;
    }
    TableState state = known == null ? new TableState() : known;
    // Whatever the poll that ends history finds was so before the table was watched.
    boolean endsHistory =
        event.type() == EventType.TABLE_CURRENT
            && event.time().toEpochMilli() <= state.historyEndMs;
    Cause cause = remember(state, encoded.tableId(), event);
    state.grouping.close(cause.scope().timeMs(), nowMs, foldMs, out);
    Consumer<Event> folded = alert -> state.grouping.offer(alert, foldMs, nowMs, out);
    if (!event.type().internal()) {
      judge(state, encoded, event, cause, folded);
    }
    if (state.described && event.type() != EventType.FILE_INSPECTED) {
      Cause ofData = endsHistory ? cause.withHistory(true) : atCommit(state, event, cause);
      state.data.accept(
          settings.data(), event, nowMs, new StandingRules(state, ofData, out), folded);
    }

    TableEnd end = TableEnd.of(event);
    if (end != null) {
      new StandingRules(state, cause, out).resolveAll(end.message());
      state.grouping.closeAll(out);
      return null;
    }
    if (event.type() == EventType.TABLE_RENAMED) {
      new StandingRules(state, cause, out)
          .resolveAll("The table was renamed to " + event.subject());
    }
    // The retained commits are told in the middle of history too, and say nothing of the present.
    if (state.described
        && event.type() != EventType.FILE_INSPECTED
        && event.type() != EventType.TABLE_HISTORY) {
      // What the head of a table violates is the present, however long ago it was committed.
      boolean past =
          state.historyEndMs != TableState.NEVER
              && cause.historical()
              && !startsAtHead.test(event.table());
      new StandingRules(state, cause.withHistory(past), out)
          .review(settings, event.type() == EventType.TABLE_CURRENT);
    }
    if (event.type() == EventType.VERSION_COMPLETED) {
      state.inBaseline = false;
      state.historyLost = false;
      if (!cause.historical() || startsAtHead.test(event.table())) {
        state.historyEndMs = TableState.NEVER;
      }
    }
    return state.worthKeeping() ? state : null;
  }

  @Override
  public OptionalLong timerMs(TableState state) {
    return state.grouping.nextEndMs();
  }

  /** Sends the repeats whose window has ended by the clock. */
  @Override
  public @Nullable TableState onTimer(TableState state, long nowMs, Consumer<Event> out) {
    state.grouping.close(TableState.NEVER, nowMs, foldMs, out);
    return state.worthKeeping() ? state : null;
  }

  private void judge(
      TableState state, Event encoded, ChangeEvent event, Cause cause, Consumer<Event> out) {
    BuiltInAlerts alerts = new BuiltInAlerts(settings, cause, out);
    switch (event.type()) {
      case SNAPSHOT_PUBLISHED -> state.main.published(event);
      case REF_CHANGED ->
          state.main.refChanged(event.data(RefChange.class), state.historyLost, alerts);
      case VERSION_COMPLETED -> state.main.versionCompleted(event, alerts);
      default -> {}
    }
    new BuiltInRules(alerts, state.properties).check(event);
    if (event.type().shownToRules()) {
      custom.check(encoded, event, cause, out);
    }
  }

  /** A baseline's snapshots may be weeks older than their version. */
  private static Cause atCommit(TableState state, ChangeEvent event, Cause cause) {
    return state.inBaseline && event.data() instanceof SnapshotInfo snapshot
        ? cause.at(millis(snapshot.committedAt()))
        : cause;
  }

  private Cause remember(TableState state, String tableId, ChangeEvent event) {
    long timeMs = event.time().toEpochMilli();
    switch (event.type()) {
      case TABLE_DISCOVERED, TABLE_CREATED -> begin(state, event.data(TableBaseline.class), timeMs);
      case PROPERTY_CHANGED -> {
        PropertyChange change = event.data(PropertyChange.class);
        String value = change.after();
        state.properties.compute(
            change.key(), (key, old) -> value == null ? null : RuleMatch.clip(value));
      }
      case SNAPSHOT_PUBLISHED -> {
        SnapshotInfo snapshot = event.data(SnapshotInfo.class);
        if (new SnapshotSummaryView(snapshot).addsData()) {
          // A staged snapshot counts from its publication; a baseline's were published earlier.
          long atMs =
              state.inBaseline ? Instant.parse(snapshot.committedAt()).toEpochMilli() : timeMs;
          state.lastDataMs = Math.max(state.lastDataMs, atMs);
        }
      }
      case GAP_DETECTED -> {
        Gap.Reason reason = event.data(Gap.class).reason();
        state.historyLost |=
            reason != Gap.Reason.FILES_UNAVAILABLE && reason != Gap.Reason.DELIVERY_UNCERTAIN;
        if (reason == Gap.Reason.HISTORY_REWRITTEN) {
          // A pointer that moves back brings an old time, and is news all the same.
          state.historyEndMs = TableState.NEVER;
        }
      }
      case TABLE_CHANGED -> {
        TableChange change = event.data(TableChange.class);
        state.formatVersion =
            change.field().equals("format_version") ? change.after().asInt() : state.formatVersion;
      }
      case TABLE_CURRENT -> {
        state.historyEndMs = TableState.NEVER;
        state.formatVersion =
            Objects.requireNonNullElse(
                event.data(TableCurrent.class).formatVersion(), state.formatVersion);
      }
      default -> {}
    }
    EventScope scope = EventScope.causedBy(tableId, event);
    if (event.data() instanceof ViewData data) {
      // A view's event has all that a table's state is kept for.
      boolean past = data instanceof ViewChanged change && change.historical();
      return new Cause(scope, event, past, settings.labels().of(data.view().properties()));
    }
    Map<String, String> labels = settings.labels().of(state.properties);
    if (event.type().internal()) {
      return new Cause(scope.at(timeMs, "after " + state.lastEventId), null, false, labels);
    }
    if (event.type() != EventType.FILE_INSPECTED) {
      state.lastEventId = event.id();
    }
    return new Cause(scope, event, timeMs < state.historyEndMs, labels);
  }

  private static void begin(TableState state, TableBaseline baseline, long timeMs) {
    state.described = true;
    state.inBaseline = true;
    state.baselineMs = timeMs;
    state.historyEndMs = millis(baseline.watchedSince());
    state.properties.clear();
    baseline.properties().forEach((key, value) -> state.properties.put(key, RuleMatch.clip(value)));
    state.lastDataMs = millis(baseline.lastDataCommitAt());
    state.formatVersion = baseline.formatVersion();
  }

  private static long millis(@Nullable String time) {
    return time == null ? TableState.NEVER : Instant.parse(time).toEpochMilli();
  }
}
