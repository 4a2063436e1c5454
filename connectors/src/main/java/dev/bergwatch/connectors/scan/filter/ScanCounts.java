package dev.bergwatch.connectors.scan.filter;

import java.util.List;
import java.util.Map;

/**
 * What a scan would skip.
 *
 * @param filesSkippedBy files in unopened manifests are counted as the manifest list states them
 * @param undecided tests that failed on a value that cannot be decoded, and so ruled nothing out
 */
public record ScanCounts(
    int manifests,
    List<String> skippedManifests,
    long filesKept,
    Map<SkipReason, Long> filesSkippedBy,
    long undecided) {

  public long filesSkipped() {
    return filesSkippedBy.values().stream().mapToLong(Long::longValue).sum();
  }
}
