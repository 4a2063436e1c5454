package dev.bergwatch.model.event;

/** Why a table cannot be read or, on recovery, could not be. */
public record TableFailure(String cause) implements EventData {}
