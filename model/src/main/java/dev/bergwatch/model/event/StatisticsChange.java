package dev.bergwatch.model.event;

import java.util.List;

/** Statistics files that the metadata gained and lost. */
public record StatisticsChange(List<File> added, List<File> removed) implements EventData {

  /** One statistics file. */
  public record File(Kind kind, String snapshotId, String path, long sizeBytes) {}

  /** What a statistics file describes. */
  public enum Kind {
    TABLE,
    PARTITION
  }
}
