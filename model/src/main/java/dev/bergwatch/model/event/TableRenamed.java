package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table has a new name, which is the event's subject.
 *
 * @param watched false when the new name is outside the watched tables: no more events follow
 * @param replacesUuid the table that held the new name before, if any
 * @param schemaChanges against that table, by column name
 */
public record TableRenamed(
    String oldName,
    boolean watched,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String replacesUuid,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<FieldChange> schemaChanges,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean breaking)
    implements EventData {}
