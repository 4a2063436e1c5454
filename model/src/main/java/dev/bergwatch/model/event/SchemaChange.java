package dev.bergwatch.model.event;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** The current schema differs. {@code schema} is the new one, in Iceberg's JSON form. */
public record SchemaChange(
    int oldSchemaId, int newSchemaId, JsonNode schema, boolean breaking, List<FieldChange> changes)
    implements EventData {}
