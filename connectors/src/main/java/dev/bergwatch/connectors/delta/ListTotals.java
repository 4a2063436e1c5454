package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ListedManifest;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * What a manifest list says of its snapshot's live files. A figure is negative if it is unknown.
 */
public record ListTotals(List<ListedManifest> manifests) {
  public long dataFiles() {
    return sum(manifest -> !manifest.holdsDeletes(), ListedManifest::claimedLiveFiles);
  }

  /** The data files that the list's own snapshot did not add. */
  public long dataFilesOlderThan(long snapshotId) {
    return sum(
        manifest -> !manifest.holdsDeletes(),
        manifest ->
            Objects.equals(manifest.addedSnapshotId(), snapshotId)
                ? Objects.requireNonNullElse(manifest.existingFiles(), -1)
                : manifest.claimedLiveFiles());
  }

  public long dataRecords() {
    return sum(manifest -> !manifest.holdsDeletes(), ListedManifest::claimedLiveRecords);
  }

  /** Of all kinds, whether or not they still apply to a live data file. */
  public long deletes() {
    return sum(ListedManifest::holdsDeletes, ListedManifest::claimedLiveRecords);
  }

  /** Those in the manifests that the other list lacks. */
  public long deletesBeyond(ListTotals other) {
    Set<String> known =
        other.manifests.stream().map(ListedManifest::path).collect(Collectors.toSet());
    return sum(
        manifest -> manifest.holdsDeletes() && !known.contains(manifest.path()),
        ListedManifest::claimedLiveRecords);
  }

  private long sum(Predicate<ListedManifest> chosen, ToLongFunction<ListedManifest> figure) {
    LongSummaryStatistics all =
        manifests.stream().filter(chosen).mapToLong(figure).summaryStatistics();
    return all.getMin() < 0 ? -1 : all.getSum();
  }
}
