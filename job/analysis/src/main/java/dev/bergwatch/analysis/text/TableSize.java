package dev.bergwatch.analysis.text;

import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** The size of a table at a snapshot. Each figure is null where the summary leaves it out. */
public record TableSize(
    @Nullable Long dataFiles,
    @Nullable Long deleteFiles,
    @Nullable Long records,
    @Nullable Long bytes) {

  public static final TableSize EMPTY = new TableSize(0L, 0L, 0L, 0L);
  public static final TableSize UNKNOWN = new TableSize(null, null, null, null);

  /** No snapshot at all is an empty table. */
  public static TableSize of(@Nullable Snapshot snapshot) {
    return snapshot == null ? EMPTY : of(Objects.requireNonNullElse(snapshot.summary(), Map.of()));
  }

  public static TableSize of(Map<String, String> summary) {
    return new TableSize(
        counter(summary, "total-data-files"),
        counter(summary, "total-delete-files"),
        counter(summary, "total-records"),
        counter(summary, "total-files-size"));
  }

  public static @Nullable Long counter(Map<String, String> summary, String key) {
    String text = summary.get(key);
    return text != null && text.matches("\\d{1,18}") ? Long.valueOf(text) : null;
  }
}
