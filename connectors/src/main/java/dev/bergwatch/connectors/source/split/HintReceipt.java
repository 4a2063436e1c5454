package dev.bergwatch.connectors.source.split;

import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * A reader has taken a {@link HintBatch}.
 *
 * @param unknownFolders those that the batch names, and that none of the reader's tables is in
 */
public record HintReceipt(String catalog, Set<String> unknownFolders) implements SourceEvent {}
