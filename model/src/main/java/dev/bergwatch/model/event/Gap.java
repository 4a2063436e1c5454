package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.bergwatch.model.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Something can no longer be read.
 *
 * @param routine true when the catalog keeps no history at all, so that such gaps are to be
 *     expected
 * @param view true when it is a view's versions that were lost
 */
public record Gap(
    Reason reason,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String snapshotId,
    String detail,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean routine,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean view)
    implements EventData {

  /** Of a table. */
  public Gap(Reason reason, @Nullable String snapshotId, String detail, boolean routine) {
    this(reason, snapshotId, detail, routine, false);
  }

  @Internal
  public static Gap deliveryUncertain(boolean view) {
    return new Gap(
        Reason.DELIVERY_UNCERTAIN,
        null,
        "The job was down for longer than a Kafka transaction may last, so the events just before this one may never have been committed.",
        false,
        view);
  }

  @Internal
  public static Gap ofView(Reason reason, String detail) {
    return new Gap(reason, null, detail, false, true);
  }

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
