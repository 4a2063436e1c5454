package dev.bergwatch.model.event;

import java.util.List;

/** All the silences that are in force, oldest first. */
public record SilencesChanged(List<Silence> silences) implements EventData {}
