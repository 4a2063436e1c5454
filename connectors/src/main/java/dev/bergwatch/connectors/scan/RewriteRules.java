package dev.bergwatch.connectors.scan;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.jspecify.annotations.Nullable;

/**
 * The thresholds of a bin-pack rewrite. The options that our planner is given are the ones that the
 * engine is given, which is why the two agree.
 *
 * @param targetFileSizeBytes null leaves it to the table's {@code write.target-file-size-bytes}
 */
public record RewriteRules(
    @Nullable Long targetFileSizeBytes,
    int minInputFiles,
    int deleteFileThreshold,
    double deleteRatioThreshold) {

  /** For {@code rewrite_data_files}. */
  public SortedMap<String, String> dataOptions() {
    SortedMap<String, String> options = deleteOptions(false);
    options.put(
        BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD, Integer.toString(deleteFileThreshold));
    // Engines before Iceberg 1.9 refuse this option, so it is named only when it matters.
    if (deleteRatioThreshold != BinPackRewriteFilePlanner.DELETE_RATIO_THRESHOLD_DEFAULT) {
      options.put(
          BinPackRewriteFilePlanner.DELETE_RATIO_THRESHOLD, Double.toString(deleteRatioThreshold));
    }
    if (targetFileSizeBytes != null) {
      options.put(
          SizeBasedFileRewritePlanner.TARGET_FILE_SIZE_BYTES, targetFileSizeBytes.toString());
    }
    return options;
  }

  /** For {@code rewrite_position_delete_files}, on the files that pass the thresholds or on all. */
  public SortedMap<String, String> deleteOptions(boolean all) {
    return new TreeMap<>(
        all
            ? Map.of(SizeBasedFileRewritePlanner.REWRITE_ALL, "true")
            : Map.of(SizeBasedFileRewritePlanner.MIN_INPUT_FILES, Integer.toString(minInputFiles)));
  }
}
