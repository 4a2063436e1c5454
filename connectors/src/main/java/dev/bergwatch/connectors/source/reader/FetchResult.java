package dev.bergwatch.connectors.source.reader;

import org.jspecify.annotations.Nullable;

/**
 * How a fetch ended.
 *
 * @param detail the next poll's token after {@code CAUGHT_UP}; the cause after {@code FAILED}
 * @param progressMs when it last got anywhere
 * @param endedMs when it ended, which may be long before the output takes its result
 * @param pollMs how long the catalog took to answer, or was waited for
 * @param answered whether the poll itself came to an end
 */
record FetchResult(
    FetchRequest request,
    Kind kind,
    @Nullable String detail,
    long startedMs,
    long progressMs,
    long endedMs,
    long pollMs,
    boolean answered) {
  enum Kind {
    CAUGHT_UP,
    /** The cursor holds a decision, which a checkpoint must hold before the next fetch. */
    DECIDED,
    /** The head may be a stale read. */
    DOUBTED,
    /** The name has no table, or another one. */
    NOT_FOUND,
    /** The version in flight is finished, as a rename needs. */
    FINISHED,
    /** A failing table has shown that it can go on; that must be said first. */
    READABLE,
    /** There is much to report, and no room for one more large fetch. */
    DEFERRED,
    FAILED
  }
}
