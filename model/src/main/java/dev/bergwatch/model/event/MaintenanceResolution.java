package dev.bergwatch.model.event;

/** A request is no longer open. */
public record MaintenanceResolution(String requestId, String reason) implements EventData {}
