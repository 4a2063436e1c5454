package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A request in the SQL of an engine other than Spark. It has either {@code sql} or {@code whyNot}.
 *
 * @param setup a statement to run first, in the same session
 * @param note for people: how its effect differs from the request's, or what it needs
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record MaintenanceStatement(
    @Nullable String setup, @Nullable String sql, @Nullable String note, @Nullable String whyNot) {}
