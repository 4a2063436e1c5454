package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.util.List;

/** The data of the signal that lists the retained commits of new data to {@code main}, in order. */
@Internal
public record TableHistory(List<Commit> commits) implements EventData {
  /** The rows are those by which the commit's summary says that it fed the table. */
  public record Commit(long timeMs, long rows) {}
}
