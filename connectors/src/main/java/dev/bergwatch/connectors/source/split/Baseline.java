package dev.bergwatch.connectors.source.split;

import dev.bergwatch.model.event.Event;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * A table's first events, made from the load that discovered it, so that its reader need not load
 * it again. It is not stored: a reader without it makes the same events itself.
 *
 * @param after the table's split once they are out
 */
@SuppressWarnings("ArrayRecordComponent") // Only shipped, and never compared.
public record Baseline(String tableId, List<Event> events, byte[] after) implements SourceEvent {
  public Baseline(List<Event> events, TableSplit after) {
    this(after.summary().id(), List.copyOf(events), after.bytes());
  }

  public TableSplit split() {
    return TableSplit.of(after);
  }

  public int sizeBytes() {
    return after.length + events.stream().mapToInt(event -> event.json().length).sum();
  }
}
