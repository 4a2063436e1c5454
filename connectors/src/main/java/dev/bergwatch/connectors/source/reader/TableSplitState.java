package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.control.ControlState.Description;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.source.config.SourceNeeds;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.source.reader.FetchResult.Kind;
import dev.bergwatch.connectors.source.reader.PollScheduler.Priority;
import dev.bergwatch.connectors.source.split.Baseline;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.source.split.TableSummary;
import dev.bergwatch.connectors.state.CheckpointTracker;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Glob;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One table in a reader, for the task's thread only. Each input is a method, and leaves the table
 * in one {@link Phase}.
 *
 * <p>What the log cannot reproduce (where a table starts, a rewind, a rename, a drop, a failure) is
 * first stored, and announced only once a checkpoint holds it. So no crash takes back what
 * consumers have seen.
 */
final class TableSplitState {
  static final long NEVER = Long.MAX_VALUE;

  enum Phase {
    /** Waiting for its next poll. */
    IDLE,
    FETCHING,
    /** It holds a decision, and nothing more happens until a checkpoint holds that. */
    AWAITING_CHECKPOINT,
    /** Its last event is out. It stays until the enumerator has heard so. */
    CLOSED
  }

  private final ReaderContext context;
  private final CheckpointTracker checkpoints;
  private final String id;
  private final TablePosition position;
  private final PollTimes times;
  private Phase phase = Phase.AWAITING_CHECKPOINT;

  // The tracker's marks of its last decision, event and directive, and of first reaching its head.
  private long decisionMark;
  private long eventMark = CheckpointTracker.RESTORED;
  private long directiveMark = CheckpointTracker.RESTORED;
  private long caughtUpMark = NEVER;

  private Tail tail;
  private @Nullable Directive directive;
  private @Nullable Description owedDescription;
  private boolean deliveryUncertain;
  private boolean notFound;
  private boolean deferred;
  private long signalledAtMs;

  TableSplitState(TableSplit split, boolean restored, ReaderContext context) {
    this.context = context;
    this.checkpoints = context.checkpoints();
    this.id = split.summary().id();
    this.position = new TablePosition(split);
    this.times = new PollTimes(context.nowMs());
    this.tail = newTail();
    position.followMirror(watch().settingsOf(name()).buildsMirrors());
    // That the table exists, under this id and from this start, is itself a decision.
    this.decisionMark = restored ? CheckpointTracker.RESTORED : checkpoints.mark();
    Duration timeout = context.settings().transactionTimeout();
    this.deliveryUncertain =
        timeout != null
            && split.uncommittedSinceMs() != 0
            && context.nowMs() - split.uncommittedSinceMs() > timeout.toMillis();
  }

  /** The enumerator has decided something. It takes effect with {@link #advance}. */
  void onDirective(Directive latest) {
    directive = latest.number() > status().directives() ? latest : directive;
  }

  /** Between two fetches: a command wants its files sent again. */
  void onInventory(long command) {
    position.oweInventory(command);
    caughtUpMark = NEVER;
    times.pollAt(0);
  }

  /** A command wants its state. Its next fetch loads it, whatever the catalog's token. */
  void onDescribe(Description command) {
    owedDescription = command;
    times.pollAt(0);
  }

  /** Whether it still owes a description. A failing table gives what is known of it at once. */
  boolean settleDescription(Consumer<Event> out) {
    String cause = failure();
    if (owedDescription != null && cause != null) {
      LifecycleEvents.describeFailing(cursor(), cause, owedDescription.commandId(), context, out);
      described();
    }
    return owedDescription != null && !status().closed();
  }

  void onHint(Hint hint, boolean swept) {
    if (swept) {
      times.swept(hint, position.token(), context.nowMs());
    } else {
      times.notified(hint, context.nowMs());
      context.metrics().notified(id);
    }
  }

  /** Emits what may go out now, takes up a directive, and settles the phase. */
  void advance(Consumer<Event> out) {
    if (phase == Phase.FETCHING) {
      return;
    }
    if (deliveryUncertain) {
      deliveryUncertain = false;
      emit(LifecycleEvents.deliveryUncertain(cursor(), status(), context.nowMs()), out);
      position.setStatus(status().counted());
      if (watch().settingsOf(name()).resync()) {
        position.moveTo(cursor().distrusted());
      }
    }
    if (status().held() != null && checkpoints.hold(decisionMark)) {
      announce(out);
    }
    if (directive != null && status().held() == null && renamedTo() == null) {
      hold(status().holding(directive, context.nowMs()));
      directive = null;
    }
    phase =
        !checkpoints.hold(decisionMark)
            ? Phase.AWAITING_CHECKPOINT
            : status().closed() ? Phase.CLOSED : Phase.IDLE;
  }

  /** Takes the place of the first fetch, unless something has happened to the table since. */
  void onBaseline(Baseline baseline, Consumer<Event> out) {
    if (phase == Phase.IDLE && summary().metadataFile() == null && status().directives() == 0) {
      Cursor from = cursor();
      baseline.events().forEach(event -> emit(event, out));
      position.moveTo(baseline.split());
      tail.stillAtHead();
      times.baselined(from, cursor(), context.nowMs(), pollInterval());
      reachedHead();
    }
  }

  /** A sweep that began then saw the table at its {@link #isAtSweptPointer pointer}. */
  void onSwept(long sweptAtMs, Consumer<Event> out) {
    tail.stillAtHead();
    reachedHead();
    signalIfDue(sweptAtMs, out);
  }

  FetchRequest onFetchStart() {
    phase = Phase.FETCHING;
    times.fetchStarted();
    String describeFor =
        owedDescription == null || isFailing() ? null : owedDescription.commandId();
    return new FetchRequest(
        tail, cursor(), unchangedIf(), renamedTo(), isFailing(), times.isRetrying(), describeFor);
  }

  /** Emits a fetched event, and only then moves the cursor. */
  void onFetched(FetchQueue.Step step, Consumer<Event> out) {
    Event event = step.event();
    if (event != null && event.type() == EventType.TABLE_DESCRIBED) {
      // The cursor stays as it is, so that a lake's worth of them is not kept decoded.
      out.accept(event);
      described();
      return;
    }
    if (event != null) {
      emit(event, out);
      if (event.type() == EventType.VERSION_COMPLETED && checkpoints.hold(caughtUpMark)) {
        long committedMs = requireNonNull(step.after().digest()).version().lastUpdatedMs();
        context.metrics().committedAgo(context.nowMs() - committedMs);
      }
    }
    position.moveTo(step.after());
  }

  /**
   * All of the fetch's events are out.
   *
   * @param unexplained whether the enumerator has found no sign that the table is gone
   */
  void onFetchEnd(FetchResult result, boolean unexplained, Consumer<Event> out) {
    Kind kind = result.kind();
    phase = Phase.IDLE;
    position.setToken(kind == Kind.CAUGHT_UP ? result.detail() : null);
    times.fetchEnded(result, pollInterval());
    deferred = kind == Kind.DEFERRED;
    if (kind != Kind.FAILED && result.answered()) {
      notFound = kind == Kind.NOT_FOUND;
    }
    switch (kind) {
      case CAUGHT_UP -> caughtUp(result, out);
      case DECIDED -> hold(status());
      case READABLE -> hold(status().holding(new LifecycleChange.Recovered(), context.nowMs()));
      case NOT_FOUND -> caughtUpMark = NEVER;
      case DOUBTED, FINISHED, DEFERRED, FAILED -> {}
    }
    if (kind == Kind.FAILED) {
      failed(requireNonNull(result.detail()), result);
    } else if (kind == Kind.NOT_FOUND && unexplained) {
      failed(
          "The catalog does not find the table, but its listing does not show that it is gone",
          result);
    } else {
      times.succeeded();
    }
    advance(out);
  }

  TableSplit snapshot() {
    TableSplit split =
        position.snapshot(
            deliveryUncertain
                ? position.uncommittedSinceMs()
                : checkpoints.hold(eventMark) ? 0 : checkpoints.uncommittedSinceMs());
    position.release();
    return split;
  }

  /** Keeps the cursor as stored bytes alone, if it has not moved since they were made. */
  void releaseCursor() {
    position.release();
  }

  /**
   * Present if every directive that it has taken up is carried out, and a checkpoint holds that.
   */
  Optional<ReaderStatus.Done> acknowledgement() {
    if (status().holdsDirective() || !checkpoints.hold(directiveMark)) {
      return Optional.empty();
    }
    Digest digest = cursor().latest();
    String schema = digest == null ? null : digest.definition().schemaJson();
    return Optional.of(new ReaderStatus.Done(id, status().directives(), schema));
  }

  boolean wantsFetch() {
    return phase == Phase.IDLE
        && (directive != null || context.settings().covers(summary().name()));
  }

  /** Whether a poll would find no change, if the pointer is still where a sweep last saw it. */
  boolean isAtSweptPointer() {
    return phase == Phase.IDLE && directive == null && times.isSweptAt(unchangedIf());
  }

  Priority priority() {
    if (times.isRetrying()) {
      return Priority.RETRYING;
    }
    return watch().exemptFromBudget(name())
        ? Priority.OVERRIDDEN
        : times.isActive(context.nowMs()) ? Priority.ACTIVE : Priority.IDLE;
  }

  String id() {
    return id;
  }

  String name() {
    return summary().name().key();
  }

  Phase phase() {
    return phase;
  }

  TableSummary summary() {
    return position.summary();
  }

  PollTimes times() {
    return times;
  }

  /** The cause, while it is known to be failing. */
  @Nullable String failure() {
    return status().closed() ? null : status().failure();
  }

  /** Whether the last poll found no table under its name, or another one. */
  boolean isNotFound() {
    return notFound && !status().closed();
  }

  /** Whether it has more to report than a small fetch may yield. */
  boolean isDeferred() {
    return deferred;
  }

  /** When a poll last showed whose its name is. Empty if it is no use waiting for the next. */
  OptionalLong checkedAtMs() {
    return status().closed()
        ? OptionalLong.empty()
        : times.checkedAtMs(watch().polling().dropAfter());
  }

  /** When it is next to get a {@code table.current} signal, if a feed wants any. */
  OptionalLong signalDueMs() {
    SourceNeeds needs = context.settings().needs();
    return Glob.anyMatches(needs.tickedTables(), name())
        ? OptionalLong.of(signalledAtMs + needs.tickInterval().toMillis())
        : OptionalLong.empty();
  }

  long caughtUpMark() {
    return caughtUpMark;
  }

  private void announce(Consumer<Event> out) {
    directiveMark = status().holdsDirective() ? checkpoints.mark() : directiveMark;
    TableName before = summary().name();
    position.moveTo(
        LifecycleEvents.announce(
            cursor(), status(), tail, context.settings().needs(), event -> emit(event, out)));
    position.setStatus(status().announced());
    if (!summary().name().equals(before)) {
      tail = newTail();
      position.followMirror(watch().settingsOf(name()).buildsMirrors());
      notFound = false;
      times.renamed();
    }
    if (isFailing()) {
      reachedHead();
    }
  }

  private void caughtUp(FetchResult result, Consumer<Event> out) {
    long nowMs = context.nowMs();
    Cursor head = cursor();
    boolean watched = caughtUpMark != NEVER;
    reachedHead();
    boolean unnotified =
        times.caughtUp(
            result.request().from(),
            head,
            nowMs,
            claim ->
                emit(
                    head.scope(nowMs, "claim/" + nowMs)
                        .event(EventType.AUTHOR_CLAIMED, claim, claim),
                    out));
    if (unnotified && watched && context.settings().notifications().covers(head.name().catalog())) {
      context.metrics().changedUnnotified(id, nowMs);
    }
    signalIfDue(result.startedMs(), out);
  }

  private void signalIfDue(long currentAtMs, Consumer<Event> out) {
    if (currentAtMs > signalledAtMs && currentAtMs >= signalDueMs().orElse(NEVER)) {
      signalledAtMs = currentAtMs;
      emit(cursor().current(currentAtMs, "current/" + currentAtMs), out);
    }
  }

  private void failed(String cause, FetchResult result) {
    FailedPolls failures = times.failed(result);
    if (isFailing()) {
      reachedHead();
    } else if (failures.deserveReport(result.endedMs())) {
      hold(status().holding(new LifecycleChange.Failed(cause), context.nowMs()));
    }
    times.pollAt(
        context.nowMs() + failures.retryDelayMs(pollInterval(), context.runtime().random()));
  }

  private void hold(TableStatus decided) {
    position.setStatus(decided);
    decisionMark = checkpoints.mark();
    times.pollAt(0);
  }

  private void described() {
    position.setStatus(status().describedFor(requireNonNull(owedDescription).number()));
    owedDescription = null;
  }

  private void reachedHead() {
    caughtUpMark = Math.min(caughtUpMark, checkpoints.mark());
    if (owedDescription != null) {
      times.pollAt(0); // The command came too late for this load.
    }
  }

  private void emit(Event event, Consumer<Event> out) {
    out.accept(event);
    eventMark = event.type().internal() ? eventMark : checkpoints.mark();
  }

  /** The token, unless there is something to do even if the head has not moved. */
  private @Nullable String unchangedIf() {
    return summary().owesEvents() || isFailing() || owedDescription != null
        ? null
        : position.token();
  }

  private @Nullable TableName renamedTo() {
    return position.renamedInFlight(directive, context.settings().catalogs().keySet());
  }

  private boolean isFailing() {
    return failure() != null;
  }

  private Cursor cursor() {
    return position.cursor();
  }

  TableStatus status() {
    return position.status();
  }

  private Duration pollInterval() {
    return watch().pollIntervalOf(name());
  }

  private Tail newTail() {
    return new Tail(watch().settingsOf(name()), context.runtime().clock());
  }

  private WatchSettings watch() {
    return context.settings().watch();
  }
}
