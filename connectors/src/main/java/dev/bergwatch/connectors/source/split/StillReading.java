package dev.bergwatch.connectors.source.split;

import org.apache.flink.api.connector.source.SourceEvent;

/** A reader has gone on after this checkpoint, so it was not a savepoint that stops the job. */
public record StillReading(long checkpointId) implements SourceEvent {}
