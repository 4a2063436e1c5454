package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * Something can no longer be read.
 *
 * @param routine true when the catalog keeps no history at all, so that such gaps are to be
 *     expected
 */
public record Gap(
    Reason reason,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String snapshotId,
    String detail,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean routine)
    implements EventData {

  public static Gap of(Reason reason, String detail) {
    return new Gap(reason, null, detail, false);
  }

  public static Gap inFilesOf(long snapshotId, String detail) {
    return new Gap(Reason.FILES_UNAVAILABLE, Long.toString(snapshotId), detail, false);
  }

  /** What was lost. */
  public enum Reason {
    METADATA_MISSING,
    METADATA_UNREADABLE,
    HISTORY_REWRITTEN,
    FILES_UNAVAILABLE,
    DELIVERY_UNCERTAIN
  }
}
