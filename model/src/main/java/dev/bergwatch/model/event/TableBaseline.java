package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table's state when it is first reported. Schema, spec and order are in Iceberg's JSON form.
 *
 * @param currentSnapshot the head of {@code main}, if there is one
 * @param lastDataCommitAt the time of the newest retained commit to {@code main} that was no
 *     rewrite
 * @param watchedSince for a discovered table, when the job began to watch it: older versions are
 *     history. Null for a created table and in a replay.
 * @param replacesUuid the table that held this name before, if any
 * @param schemaChanges against that table, by column name
 */
public record TableBaseline(
    int formatVersion,
    String location,
    Map<String, String> properties,
    JsonNode schema,
    JsonNode partitionSpec,
    JsonNode sortOrder,
    Map<String, Ref> refs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SnapshotInfo currentSnapshot,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String lastDataCommitAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String watchedSince,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String replacesUuid,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<FieldChange> schemaChanges,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean breaking)
    implements EventData {

  /** A branch or a tag. */
  public record Ref(String refType, String snapshotId) {}
}
