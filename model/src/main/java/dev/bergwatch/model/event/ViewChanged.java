package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view has another version, other properties or another location.
 *
 * @param definitionChanged false if its SQL, defaults and schema are as they were, as after a
 *     nightly {@code CREATE OR REPLACE}
 * @param schemaChanges by column name
 * @param oldLocation null unless it has changed
 * @param coalesced true if versions in between were lost
 * @param historical true if it happened before the view was watched
 */
public record ViewChanged(
    @JsonUnwrapped ViewInfo view,
    int oldVersionId,
    String oldSql,
    boolean definitionChanged,
    List<FieldChange> schemaChanges,
    List<PropertyChange> propertyChanges,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String oldLocation,
    boolean coalesced,
    boolean historical)
    implements ViewData {}
