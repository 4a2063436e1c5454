package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Work that a table needs.
 *
 * @param requestId the same in reminders and in the resolution
 * @param attempt 1, and one more each time the request is sent again
 * @param snapshotId the head of {@code main} that was examined
 * @param specId null for {@code expire_snapshots}
 * @param partition the fields that the statement's {@code where} selects; empty when it has none,
 *     and null for an action that takes none
 * @param files the data files, delete files, manifests or snapshots that the statement would
 *     replace or remove
 * @param priority gain against cost; higher is sooner
 * @param sql for Spark
 * @param engines the same for the other engines that were asked for, by name
 */
public record MaintenanceRequest(
    String requestId,
    int attempt,
    MaintenanceAction action,
    @Nullable String snapshotId,
    @Nullable Integer specId,
    @Nullable Map<String, @Nullable String> partition,
    List<Reason> reasons,
    long files,
    long bytes,
    long expectedFilesAfter,
    double priority,
    String sql,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, MaintenanceStatement> engines)
    implements EventData {

  public MaintenanceRequest {
    engines = Objects.requireNonNullElse(engines, Map.of());
  }

  /** The same work, as a further attempt of an earlier request. */
  public MaintenanceRequest repeating(String earlierId, int nextAttempt) {
    return new MaintenanceRequest(
        earlierId,
        nextAttempt,
        action,
        snapshotId,
        specId,
        partition,
        reasons,
        files,
        bytes,
        expectedFilesAfter,
        priority,
        sql,
        engines);
  }

  /** What is wrong. */
  public enum Reason {
    SMALL_FILES,
    LARGE_FILES,
    DELETE_FILES,
    DELETE_RATIO,
    OLD_SPEC,
    SMALL_MANIFESTS,
    PAST_RETENTION,
    DANGLING_DELETES
  }
}
