package dev.bergwatch.connectors.source.split;

import dev.bergwatch.connectors.control.ControlState.Description;
import dev.bergwatch.model.event.Event;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * All that commands want of a reader just now. Like {@link ReaderInstructions}, each replaces the
 * last, and a reader ignores the tables that are not its own.
 *
 * @param announcements to be emitted in this order; only the first reader gets any
 * @param inventories the numbers of the commands, by table id
 */
public record CommandInstructions(
    List<Event> announcements, Map<String, Long> inventories, @Nullable Description description)
    implements SourceEvent {
  public static final CommandInstructions NONE = new CommandInstructions(List.of(), Map.of(), null);
}
