package dev.bergwatch.model.event;

/** The data of a signal whose envelope says everything. */
public record NoData() implements EventData {}
