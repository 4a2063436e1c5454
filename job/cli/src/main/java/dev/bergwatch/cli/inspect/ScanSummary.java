package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.scan.filter.ScanCounts;
import dev.bergwatch.connectors.scan.filter.SkipReason;
import dev.bergwatch.model.event.EventJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How many manifests and files a filter skips, and why. */
final class ScanSummary {
  private ScanSummary() {}

  static ObjectNode json(String filter, ScanCounts counts) {
    return EventJson.mapper()
        .createObjectNode()
        .put("filter", filter)
        .put("manifests_total", counts.manifests())
        .put("manifests_skipped", counts.skippedManifests().size())
        .putPOJO("skipped_manifests", counts.skippedManifests())
        .put("files_total", counts.filesKept() + counts.filesSkipped())
        .put("files_kept", counts.filesKept())
        .put("files_skipped", counts.filesSkipped())
        .putPOJO("files_skipped_by", counts.filesSkippedBy())
        .put("undecided", counts.undecided());
  }

  static String[] words(ScanCounts counts) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "A scan would open %s of %s, and %s of %s."
            .formatted(
                Text.number(counts.filesKept()),
                Text.count(counts.filesKept() + counts.filesSkipped(), "file"),
                Text.number(counts.manifests() - counts.skippedManifests().size()),
                Text.count(counts.manifests(), "manifest")));
    for (Map.Entry<SkipReason, Long> skipped : counts.filesSkippedBy().entrySet()) {
      if (skipped.getValue() > 0) {
        String files = Text.count(skipped.getValue(), "file");
        lines.add("  Skipped " + files + " " + why(skipped.getKey(), counts) + ".");
      }
    }
    if (counts.undecided() > 0) {
      String tests = Text.count(counts.undecided(), "test");
      lines.add("  " + tests + " met a value that cannot be decoded, and skipped nothing.");
    }
    return lines.toArray(String[]::new);
  }

  private static String why(SkipReason reason, ScanCounts counts) {
    String unopened = Text.count(counts.skippedManifests().size(), "unopened manifest");
    return switch (reason) {
      case MANIFEST_RANGE -> "in " + unopened + ", by partition range";
      case PARTITION -> "by partition value";
      case COLUMN_STATISTICS -> "by column bounds and counts";
      case NO_DATA_FILE -> "of deletes that apply to no kept data file";
    };
  }
}
