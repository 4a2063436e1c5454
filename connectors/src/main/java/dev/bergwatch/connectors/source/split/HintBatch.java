package dev.bergwatch.connectors.source.split;

import dev.bergwatch.connectors.detect.Hint;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * Hints about one catalog's tables. Every reader gets them, since the enumerator does not know
 * where a table is after a rescale, and answers with a {@link HintReceipt}.
 *
 * @param swept whether they are from a sweep, and so give pointers that the catalog really had
 * @param sweep set on the last batch of a sweep
 */
public record HintBatch(String catalog, List<Hint> hints, boolean swept, @Nullable SweepEnd sweep)
    implements SourceEvent {
  /** A name and a location may each have 2,048 characters, and a message must fit a 10 MB frame. */
  public static final int MAX_HINTS = 500;

  /**
   * Each table was at the pointer that was last hinted for it, at some moment since the start.
   *
   * @param intervalMs the time from this sweep's start to the next one's
   */
  public record SweepEnd(long startedMs, long intervalMs) implements Serializable {}
}
