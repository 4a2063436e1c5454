package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;

/** The default partition spec has other fields. Both specs are in Iceberg's JSON form. */
public record PartitionSpecChange(
    int oldSpecId,
    int newSpecId,
    @JsonProperty("old") JsonNode before,
    @JsonProperty("new") JsonNode after)
    implements EventData {}
