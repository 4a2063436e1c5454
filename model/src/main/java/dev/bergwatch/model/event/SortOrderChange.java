package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;

/** The default sort order has other fields. Both orders are in Iceberg's JSON form. */
public record SortOrderChange(
    int oldOrderId,
    int newOrderId,
    @JsonProperty("old") JsonNode before,
    @JsonProperty("new") JsonNode after)
    implements EventData {}
