package dev.bergwatch.connectors.source.split;

import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * Those of its {@link CommandInstructions} that a reader has carried out, and a checkpoint holds.
 *
 * @param announced event ids
 * @param inventories the commands' numbers
 */
public record CommandReceipt(Set<String> announced, Set<Long> inventories) implements SourceEvent {
  public static final CommandReceipt NONE = new CommandReceipt(Set.of(), Set.of());
}
