package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.source.reader.FetchResult.Kind;
import dev.bergwatch.connectors.source.reader.PollScheduler.Priority;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.source.split.TableStatus;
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

  private static final int FAILURES_TO_REPORT = 3;
  private static final long FAILING_MS_TO_REPORT = 20_000;
  private static final long MAX_FIRST_RETRY_MS = 1_000;
  private static final long MAX_RETRY_MS = 30_000;

  /**
   * After failing for so many times {@code drop-after}, a table no longer holds up others' drops.
   */
  private static final int LASTING_FAILURE = 10;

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
  private final Activity activity = new Activity();
  private Phase phase = Phase.AWAITING_CHECKPOINT;

  // What a checkpoint stores. The cursor moves as events are emitted, not as they are read.
  private Cursor cursor;
  private TableStatus status;
  private TableSplit stored;

  // The tracker's marks of its last decision, event and directive, and of first reaching its head.
  private long decisionMark;
  private long eventMark = CheckpointTracker.RESTORED;
  private long directiveMark = CheckpointTracker.RESTORED;
  private long caughtUpMark = NEVER;

  private Tail tail;
  private @Nullable Directive directive;
  private @Nullable String token;
  private boolean deliveryUncertain;
  private boolean notFound;
  private boolean deferred;
  private int failures;
  private long firstFailureMs;
  private long dueMs;
  private long polledAtMs;
  private long checkedAtMs;
  private long signalledAtMs;

  TableSplitState(TableSplit split, boolean restored, ReaderContext context) {
    this.context = context;
    this.checkpoints = context.checkpoints();
    this.stored = split;
    this.cursor = split.cursor();
    this.status = split.status();
    this.tail = newTail();
    followMirrorSettings();
    this.polledAtMs = context.nowMs();

    // That the table exists, under this id and from this start, is itself a decision.
    this.decisionMark = restored ? CheckpointTracker.RESTORED : checkpoints.mark();
    Duration timeout = context.settings().transactionTimeout();
    this.deliveryUncertain =
        timeout != null
            && split.uncommittedSinceMs() != 0
            && polledAtMs - split.uncommittedSinceMs() > timeout.toMillis();
  }

  /** The enumerator has decided something. It takes effect with {@link #advance}. */
  void onDirective(Directive latest) {
    directive = latest.number() > status.directives() ? latest : directive;
  }

  /** Emits what may go out now, takes up a directive, and settles the phase. */
  void advance(Consumer<Event> out) {
    if (phase == Phase.FETCHING) {
      return;
    }
    if (deliveryUncertain) {
      deliveryUncertain = false;
      emit(LifecycleEvents.deliveryUncertain(cursor, status, context.nowMs()), out);
      status = status.counted();
      cursor = watch().settingsOf(name()).resync() ? cursor.distrusted() : cursor;
    }
    if (status.held() != null && checkpoints.hold(decisionMark)) {
      announce(out);
    }
    if (directive != null && status.held() == null && renamedTo() == null) {
      hold(status.holding(directive, context.nowMs()));
      directive = null;
    }
    phase =
        !checkpoints.hold(decisionMark)
            ? Phase.AWAITING_CHECKPOINT
            : status.closed() ? Phase.CLOSED : Phase.IDLE;
  }

  FetchRequest onFetchStart() {
    phase = Phase.FETCHING;
    String unchangedIf = cursor.owesEvents() || isFailing() ? null : token;
    return new FetchRequest(tail, cursor, unchangedIf, renamedTo(), isFailing(), failures > 0);
  }

  /** Emits a fetched event, and only then moves the cursor. */
  void onFetched(FetchQueue.Step step, Consumer<Event> out) {
    Event event = step.event();
    if (event != null) {
      emit(event, out);
      if (event.type() == EventType.VERSION_COMPLETED && checkpoints.hold(caughtUpMark)) {
        long committedMs = requireNonNull(step.after().digest()).version().lastUpdatedMs();
        context.metrics().committedAgo(context.nowMs() - committedMs);
      }
    }
    cursor = step.after();
  }

  /**
   * All of the fetch's events are out.
   *
   * @param unexplained whether the enumerator has found no sign that the table is gone
   */
  void onFetchEnd(FetchResult result, boolean unexplained, Consumer<Event> out) {
    Kind kind = result.kind();
    phase = Phase.IDLE;
    token = kind == Kind.CAUGHT_UP ? result.detail() : null;
    polledAtMs = result.startedMs();
    checkedAtMs =
        kind == Kind.FAILED || kind == Kind.FINISHED || !result.answered()
            ? checkedAtMs
            : polledAtMs;
    dueMs = polledAtMs + watch().pollIntervalOf(name()).toMillis();
    deferred = kind == Kind.DEFERRED;
    notFound = kind == Kind.FAILED || !result.answered() ? notFound : kind == Kind.NOT_FOUND;
    switch (kind) {
      case CAUGHT_UP -> caughtUp(result.request().from(), out);
      case DECIDED -> hold(status);
      case READABLE -> hold(status.holding(new LifecycleChange.Recovered(), context.nowMs()));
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
      failures = 0;
    }
    advance(out);
  }

  @SuppressWarnings("ReferenceEquality") // Both are immutable, and comparing digests costs more.
  TableSplit snapshot() {
    long uncommittedSinceMs =
        deliveryUncertain
            ? stored.uncommittedSinceMs()
            : checkpoints.hold(eventMark) ? 0 : checkpoints.uncommittedSinceMs();
    if (stored.cursor() != cursor
        || stored.status() != status
        || stored.uncommittedSinceMs() != uncommittedSinceMs) {
      stored = new TableSplit(cursor, status, uncommittedSinceMs);
    }
    return stored;
  }

  /**
   * Present if every directive that it has taken up is carried out, and a checkpoint holds that.
   */
  Optional<ReaderStatus.Done> acknowledgement() {
    Digest digest = cursor.latest();
    String schema = digest == null ? null : digest.definition().schemaJson();
    return Optional.of(new ReaderStatus.Done(id(), status.directives(), schema))
        .filter(done -> !status.holdsDirective() && checkpoints.hold(directiveMark));
  }

  boolean wantsFetch() {
    return phase == Phase.IDLE && (directive != null || context.settings().covers(cursor.name()));
  }

  Priority priority() {
    if (failures > 0) {
      return Priority.RETRYING;
    }
    return watch().exemptFromBudget(name())
        ? Priority.OVERRIDDEN
        : activity.isActive(context.nowMs()) ? Priority.ACTIVE : Priority.IDLE;
  }

  String id() {
    return cursor.tableId();
  }

  String name() {
    return cursor.name().key();
  }

  Phase phase() {
    return phase;
  }

  Cursor cursor() {
    return cursor;
  }

  /** The cause, while it is known to be failing. */
  @Nullable String failure() {
    return status.closed() ? null : status.failure();
  }

  /** Whether the last poll found no table under its name, or another one. */
  boolean isNotFound() {
    return notFound && !status.closed();
  }

  /** Whether it has more to report than a small fetch may yield. */
  boolean isDeferred() {
    return deferred;
  }

  long dueMs() {
    return dueMs;
  }

  long polledAtMs() {
    return polledAtMs;
  }

  /** When a poll last showed whose its name is. Empty if it is no use waiting for the next. */
  OptionalLong checkedAtMs() {
    boolean lasting =
        failures > 0
            && polledAtMs - firstFailureMs
                > LASTING_FAILURE * watch().polling().dropAfter().toMillis();
    return status.closed() || lasting ? OptionalLong.empty() : OptionalLong.of(checkedAtMs);
  }

  long caughtUpMark() {
    return caughtUpMark;
  }

  private void announce(Consumer<Event> out) {
    directiveMark = status.holdsDirective() ? checkpoints.mark() : directiveMark;
    TableName before = cursor.name();
    cursor =
        LifecycleEvents.announce(
            cursor, status, tail, context.settings().needs(), event -> emit(event, out));
    status = status.announced();
    if (!cursor.name().equals(before)) {
      tail = newTail();
      followMirrorSettings();
      notFound = false;
      checkedAtMs = 0;
    }
    if (isFailing()) {
      reachedHead();
    }
  }

  /** A table that is already watched when a mirror is first asked for owes it an inventory. */
  private void followMirrorSettings() {
    boolean wanted = watch().settingsOf(name()).buildsMirrors();
    if (wanted && Boolean.FALSE.equals(status.mirrored()) && cursor.latest() != null) {
      cursor = cursor.owingInventory();
    }
    status = status.withMirror(wanted);
  }

  private void caughtUp(Cursor from, Consumer<Event> out) {
    reachedHead();
    activity.polled(from, cursor, polledAtMs);
    if (polledAtMs - signalledAtMs >= context.settings().needs().tickInterval().toMillis()
        && Glob.anyMatches(context.settings().needs().tickedTables(), name())) {
      signalledAtMs = polledAtMs;
      emit(cursor.current(polledAtMs, "current/" + polledAtMs), out);
    }
  }

  /** One failure is retried without a word; an episode is reported once. */
  private void failed(String cause, FetchResult result) {
    long nowMs = context.nowMs();
    firstFailureMs = failures++ == 0 ? result.progressMs() : firstFailureMs;
    if (isFailing()) {
      reachedHead();
    } else if (failures >= FAILURES_TO_REPORT
        || result.endedMs() - firstFailureMs >= FAILING_MS_TO_REPORT) {
      hold(status.holding(new LifecycleChange.Failed(cause), nowMs));
    }
    long firstMs = Math.min(watch().pollIntervalOf(name()).toMillis(), MAX_FIRST_RETRY_MS);
    dueMs =
        nowMs + new Backoff(firstMs, MAX_RETRY_MS).delayMs(failures, context.runtime().random());
  }

  private void hold(TableStatus decided) {
    status = decided;
    decisionMark = checkpoints.mark();
    dueMs = 0;
  }

  private void reachedHead() {
    caughtUpMark = Math.min(caughtUpMark, checkpoints.mark());
  }

  private void emit(Event event, Consumer<Event> out) {
    out.accept(event);
    eventMark = event.type().internal() ? eventMark : checkpoints.mark();
  }

  /**
   * A version is not split between two Kafka keys: it is finished first, by the new name's files.
   */
  private @Nullable TableName renamedTo() {
    return directive != null
            && directive.change() instanceof LifecycleChange.Renamed renamed
            && cursor.transition() != null
            && cursor.begun()
            && context.settings().catalogs().containsKey(renamed.to().catalog())
        ? renamed.to()
        : null;
  }

  private boolean isFailing() {
    return failure() != null;
  }

  private Tail newTail() {
    return new Tail(watch().settingsOf(name()), context.runtime().clock());
  }

  private WatchSettings watch() {
    return context.settings().watch();
  }
}
