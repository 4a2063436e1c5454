package dev.bergwatch.connectors.source;

import org.jspecify.annotations.Nullable;

/**
 * How a turn ended.
 *
 * @param detail the next poll's token after {@code CAUGHT_UP}; the cause after {@code FAILED}
 */
record FetchResult(Kind kind, @Nullable String detail) {

  enum Kind {
    CAUGHT_UP,
    /** The cursor holds a decision, which a checkpoint must hold before the next turn. */
    DECIDED,
    /** The head may be a stale read. */
    DOUBTED,
    /** The name has no table, or another one. */
    DISPLACED,
    /** The version in flight is finished, as a rename needs. */
    FINISHED,
    /** A failing table has shown that it can go on; that must be said first. */
    READABLE,
    /** There is much to report, and too many other tables are doing the same. */
    DEFERRED,
    FAILED
  }

  static FetchResult of(Kind kind) {
    return new FetchResult(kind, null);
  }
}
