package dev.bergwatch.analysis.history;

import com.google.common.collect.Maps;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Change;
import dev.bergwatch.model.digest.DefinitionDiff;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.SnapshotDiff;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.policy.Masking;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** What lies between two versions of a table, by the same digests that the job compares. */
public final class VersionDiff {
  private final Masking masking;

  /** The hashes of masked values are only compared, within this process. */
  private final String salt = UUID.randomUUID().toString();

  public VersionDiff(Masking masking) {
    this.masking = masking;
  }

  public Digest digest(TableVersion version) {
    return Digest.of(version.ref(), version.metadata(), masking, salt);
  }

  /** In the order of the job's events. */
  public List<DescribedChange> between(Digest before, Digest after, TableMetadata metadata) {
    Function<Change, DescribedChange> words =
        change -> ChangeWords.of(change, before.definition()::schema, metadata::schema);
    return Stream.of(
            DefinitionDiff.between(before.definition(), after.definition(), salt).stream()
                .map(words),
            snapshotsSince(before.snapshots(), after, metadata).stream(),
            SnapshotDiff.refs(before, after).stream().map(words),
            SnapshotDiff.removals(before, after).stream().map(words),
            SnapshotDiff.statistics(before, after).stream().map(words))
        .flatMap(Function.identity())
        .toList();
  }

  List<DescribedChange> snapshotsSince(Ancestry known, Digest after, TableMetadata metadata) {
    List<Snapshot> added =
        metadata.snapshots().stream()
            .filter(snapshot -> !known.contains(snapshot.snapshotId()))
            .sorted(
                Comparator.comparingLong(Snapshot::sequenceNumber)
                    .thenComparingLong(Snapshot::timestampMillis))
            .toList();
    if (added.isEmpty()) {
      return List.of();
    }
    Map<String, Set<Long>> branches = new TreeMap<>();
    Maps.filterValues(after.refs(), ref -> ref.branch())
        .forEach((name, ref) -> branches.put(name, after.snapshots().lineOf(ref.snapshotId())));
    return added.stream().map(snapshot -> ChangeWords.of(info(snapshot, branches))).toList();
  }

  private SnapshotInfo info(Snapshot snapshot, Map<String, Set<Long>> branches) {
    Set<String> holding =
        Maps.filterValues(branches, line -> line.contains(snapshot.snapshotId())).keySet();
    return Snapshots.describe(snapshot, List.copyOf(holding), masking);
  }
}
