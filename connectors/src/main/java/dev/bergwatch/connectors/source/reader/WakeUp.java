package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.catalog.MetadataNames;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.event.AuthorClaim;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What hints still ask of one table: a poll, more polls if that one comes too early, and their
 * claims of authorship. Any number of hints merge into one.
 */
final class WakeUp {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long FIRST_RETRY_MS = 200;

  /** Hive writes the file, and then waits up to three minutes for its lock. */
  private static final long PATIENCE_FOR_FILE_MS = Duration.ofMinutes(3).toMillis();

  /** Short, since the commit that such a message means may well have been found already. */
  private static final long PATIENCE_WITHOUT_FILE_MS = 3_000;

  // Beyond these, the oldest are forgotten.
  private static final int MAX_FILES = 8;
  private static final int MAX_CLAIMS = 64;

  private final Deque<String> awaitedFiles = new ArrayDeque<>(1);
  private final Deque<AuthorClaim> claims = new ArrayDeque<>(1);
  private int claimsBeforeFetch;
  private boolean awaitsAnyChange;
  private boolean notified;
  private long notifiedAtMs;
  private long dueMs = NEVER;

  /** {@link Long#MAX_VALUE} if no poll is asked for just now. */
  long dueMs() {
    return dueMs;
  }

  /** Whether a message, and not just a sweep, is behind it. */
  boolean isNotified() {
    return notified;
  }

  void pollAt(long timeMs) {
    dueMs = Math.min(dueMs, timeMs);
  }

  /** A message may come before its commit. */
  void expect(@Nullable String fileName, long nowMs) {
    notified = true;
    notifiedAtMs = nowMs;
    // A Hadoop table's commit renames such a file, so the log never has that name.
    if (fileName == null || MetadataNames.isBareUuid(fileName)) {
      awaitsAnyChange = true;
    } else if (!awaitedFiles.contains(fileName)) {
      awaitedFiles.add(fileName);
      if (awaitedFiles.size() > MAX_FILES) {
        awaitedFiles.remove();
      }
    }
  }

  void add(AuthorClaim claim) {
    claims.add(claim);
    if (claims.size() > MAX_CLAIMS) {
      claims.remove();
      claimsBeforeFetch = Math.max(0, claimsBeforeFetch - 1);
    }
  }

  /** From here on, a hint asks for one more poll. */
  void fetchStarted() {
    dueMs = NEVER;
    claimsBeforeFetch = claims.size();
  }

  /**
   * The fetch has reached the head. Only now are claims passed on, so that each follows every
   * version that it could be about.
   *
   * @return whether anything is still asked for
   */
  boolean caughtUp(Cursor head, boolean changed, long nowMs, Consumer<AuthorClaim> out) {
    for (; claimsBeforeFetch > 0; claimsBeforeFetch--) {
      out.accept(claims.remove());
    }
    awaitedFiles.removeIf(head::hasReported);
    if (dueMs == NEVER) {
      long waitedMs = nowMs - notifiedAtMs;
      awaitsAnyChange &= !changed && waitedMs < PATIENCE_WITHOUT_FILE_MS;
      if (awaitsAnyChange || (!awaitedFiles.isEmpty() && waitedMs < PATIENCE_FOR_FILE_MS)) {
        dueMs = nowMs + Math.max(FIRST_RETRY_MS, waitedMs);
      }
    }
    return dueMs != NEVER;
  }
}
