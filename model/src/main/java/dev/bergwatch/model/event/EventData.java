package dev.bergwatch.model.event;

/** The part of an event's {@code data} that depends on its type. */
public interface EventData {}
