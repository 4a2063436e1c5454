package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;

/** The {@code format_version} (a number) or the {@code location} (text) changed. */
public record TableChange(
    String field, @JsonProperty("old") JsonNode before, @JsonProperty("new") JsonNode after)
    implements EventData {}
