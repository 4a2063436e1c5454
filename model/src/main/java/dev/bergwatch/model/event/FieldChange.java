package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two schemas. The two values are text: types for {@code added}, {@code
 * dropped} and {@code retyped}, names for {@code renamed}, and so on.
 */
public record FieldChange(
    Kind change,
    int fieldId,
    String path,
    @JsonProperty("old") @Nullable String before,
    @JsonProperty("new") @Nullable String after,
    boolean breaking) {

  public static boolean anyBreaking(List<FieldChange> changes) {
    return changes.stream().anyMatch(FieldChange::breaking);
  }

  /** What happened to the field. */
  public enum Kind {
    ADDED,
    DROPPED,
    RENAMED,
    RETYPED,
    MADE_OPTIONAL,
    MADE_REQUIRED,
    DOC_CHANGED,
    DEFAULT_CHANGED,
    REORDERED,
    IDENTIFIER_CHANGED
  }
}
