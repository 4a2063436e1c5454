package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.scan.filter.ScanCounts;
import dev.bergwatch.connectors.scan.filter.Skip;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How many manifests and files a filter skips, and why. */
record ScanSummary(
    String filter,
    int manifestsTotal,
    int manifestsSkipped,
    List<String> skippedManifests,
    long filesTotal,
    long filesKept,
    long filesSkipped,
    Map<String, Long> filesSkippedBy,
    long undecided) {

  static ScanSummary of(String filter, ScanCounts counts) {
    Map<String, Long> reasons = new LinkedHashMap<>();
    counts
        .filesSkippedBy()
        .forEach((reason, files) -> reasons.put(reason.name().toLowerCase(Locale.ROOT), files));
    return new ScanSummary(
        filter,
        counts.manifests(),
        counts.skippedManifests().size(),
        counts.skippedManifests(),
        counts.filesKept() + counts.filesSkipped(),
        counts.filesKept(),
        counts.filesSkipped(),
        reasons,
        counts.undecided());
  }

  static List<String> words(ScanCounts counts) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "A scan would open %s of %s, and %s of %s."
            .formatted(
                Text.number(counts.filesKept()),
                Text.count(counts.filesKept() + counts.filesSkipped(), "file"),
                Text.number(counts.manifests() - counts.skippedManifests().size()),
                Text.count(counts.manifests(), "manifest")));
    counts
        .filesSkippedBy()
        .forEach(
            (reason, files) -> {
              if (files > 0) {
                lines.add(
                    "  Skipped " + Text.count(files, "file") + " " + why(reason, counts) + ".");
              }
            });
    if (counts.undecided() > 0) {
      lines.add(
          "  "
              + Text.count(counts.undecided(), "test")
              + " met a value that cannot be decoded, and skipped nothing.");
    }
    return lines;
  }

  private static String why(Skip reason, ScanCounts counts) {
    return switch (reason) {
      case MANIFEST_RANGE ->
          "in "
              + Text.count(counts.skippedManifests().size(), "unopened manifest")
              + ", by partition range";
      case PARTITION -> "by partition value";
      case COLUMN_STATISTICS -> "by column bounds and counts";
      case NO_DATA_FILE -> "of deletes that apply to no kept data file";
    };
  }
}
