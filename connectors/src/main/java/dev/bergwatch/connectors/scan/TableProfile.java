package dev.bergwatch.connectors.scan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a table's {@code main} branch, in figures.
 *
 * @param fileSizes a histogram of the data files, from the smallest class to the largest
 * @param worstPartitions those with the most small files and delete files, the worst first
 */
public record TableProfile(
    Data data,
    Deletes deletes,
    Manifests manifests,
    Snapshots snapshots,
    List<SizeClass> fileSizes,
    List<Partition> worstPartitions) {

  /** Live data files. Small and large are as the bin-pack planner sees them. */
  public record Data(
      long files,
      long bytes,
      long records,
      long partitions,
      long targetFileSizeBytes,
      long smallFiles,
      long largeFiles) {}

  /** Live delete files, whether or not they still apply to a data file. */
  public record Deletes(
      long positionFiles, long equalityFiles, long vectors, long records, long bytes) {}

  /** The manifests of the current snapshot. */
  public record Manifests(long files, long bytes, long targetSizeBytes, long smallFiles) {}

  /** Retained snapshots, on any branch or none. */
  public record Snapshots(long count, long pastRetention, @Nullable String oldest) {}

  /** The data files of at least {@code fromBytes}, and below the next class. */
  public record SizeClass(long fromBytes, long files, long bytes) {}

  /** One partition's live files. */
  public record Partition(
      int specId,
      Map<String, @Nullable String> partition,
      long files,
      long bytes,
      long smallFiles,
      long deleteFiles) {}
}
