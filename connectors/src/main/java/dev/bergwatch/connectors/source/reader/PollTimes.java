package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.source.reader.FetchResult.Kind;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.Fingerprint;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** When one table was polled, and when it should be next. None of it is stored. */
final class PollTimes {
  /** Between two polls of one table, however many hints there are. */
  private static final long MIN_GAP_MS = 100;

  private final Activity activity = new Activity();
  private FailedPolls failures = FailedPolls.NONE;
  private @Nullable WakeUp wakeUp;

  /** A hash of the pointer that a sweep last saw under the table's name, or zero. */
  private long sweptPointer;

  private long dueMs;
  private long polledAtMs;
  private long checkedAtMs;

  PollTimes(long nowMs) {
    this.polledAtMs = nowMs;
  }

  long dueMs() {
    return dueMs;
  }

  /** When hints want it polled. They do not cut short the wait after a failure. */
  OptionalLong wakeAtMs() {
    return wakeUp == null || isRetrying() ? OptionalLong.empty() : OptionalLong.of(wakeUp.dueMs());
  }

  long polledAtMs() {
    return polledAtMs;
  }

  OptionalLong checkedAtMs(Duration dropAfter) {
    return failures.areLasting(polledAtMs, dropAfter)
        ? OptionalLong.empty()
        : OptionalLong.of(checkedAtMs);
  }

  boolean isActive(long nowMs) {
    return activity.isActive(nowMs);
  }

  boolean isRetrying() {
    return failures.any();
  }

  boolean isSweptAt(@Nullable String token) {
    return token != null && sweptPointer == hash(token);
  }

  void notified(Hint hint, long nowMs) {
    wake(hint, nowMs).expect(hint.fileName(), nowMs);
  }

  /**
   * The pointer may be older than the last poll's, so one that differs is only a reason to poll.
   */
  void swept(Hint hint, @Nullable String token, long nowMs) {
    sweptPointer = hint.metadataFile() == null ? 0 : hash(hint.metadataFile());
    // A table that is due at once is about to be polled anyway, and must not crowd the woken ones.
    if (hint.claim() != null || (!isSweptAt(token) && (token != null || dueMs != 0))) {
      wake(hint, nowMs);
    }
  }

  void pollAt(long timeMs) {
    dueMs = timeMs;
  }

  void fetchStarted() {
    if (wakeUp != null) {
      wakeUp.fetchStarted();
    }
  }

  void fetchEnded(FetchResult result, Duration interval) {
    Kind kind = result.kind();
    polledAtMs = result.startedMs();
    if (kind != Kind.FAILED && kind != Kind.FINISHED && result.answered()) {
      checkedAtMs = polledAtMs;
    }
    dueMs = polledAtMs + interval.toMillis();
    if (wakeUp != null && kind != Kind.CAUGHT_UP && kind != Kind.NOT_FOUND) {
      wakeUp.pollAt(dueMs);
    }
  }

  /**
   * A fetch took the table from one cursor to its head.
   *
   * @return whether it found a change that no notification had told of
   */
  boolean caughtUp(Cursor from, Cursor head, long nowMs, Consumer<AuthorClaim> claims) {
    boolean changed = activity.polled(from, head, polledAtMs);
    boolean notified = wakeUp != null && wakeUp.isNotified();
    if (wakeUp != null && !wakeUp.caughtUp(head, changed, nowMs, claims)) {
      wakeUp = null;
    }
    return changed && !notified;
  }

  /** Discovery's load was some time ago, so it does not count as a check of the name. */
  void baselined(Cursor from, Cursor head, long nowMs, Duration interval) {
    activity.polled(from, head, nowMs);
    dueMs = nowMs + interval.toMillis();
  }

  FailedPolls failed(FetchResult result) {
    failures = failures.and(result);
    return failures;
  }

  void succeeded() {
    failures = FailedPolls.NONE;
  }

  void renamed() {
    checkedAtMs = 0;
    sweptPointer = 0;
  }

  private WakeUp wake(Hint hint, long nowMs) {
    if (wakeUp == null) {
      wakeUp = new WakeUp();
    }
    wakeUp.pollAt(Math.max(nowMs, polledAtMs + MIN_GAP_MS));
    if (hint.claim() != null) {
      wakeUp.add(hint.claim());
    }
    return wakeUp;
  }

  private static long hash(String pointer) {
    return Fingerprint.of(pointer).high();
  }
}
