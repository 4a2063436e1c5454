package dev.bergwatch.model.event;

/** Work that a table needs. */
public record MaintenanceRequest(String requestId, int attempt, String action)
    implements EventData {}
