package dev.bergwatch.model.event;

/** A rule fired, or a standing condition ended. */
public record Alert(String rule, String severity, String message) implements EventData {}
