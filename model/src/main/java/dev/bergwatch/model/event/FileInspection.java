package dev.bergwatch.model.event;

/** What a Parquet file's footer says. */
public record FileInspection(String path) implements EventData {}
