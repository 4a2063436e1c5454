package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.StatisticsChange;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to say what the next version changed, without the old metadata file. It grows
 * with the table's retained snapshots, never with its files.
 */
public record Digest(
    VersionRef version,
    @Nullable String uuid,
    Definition definition,
    Map<String, RefState> refs,
    Ancestry snapshots,
    List<StatisticsChange.File> statistics) {

  /** Digests a version. The salt keeps equal secrets of two tables from hashing alike. */
  public static Digest of(
      VersionRef version, TableMetadata metadata, Masking masking, String salt) {
    return new Digest(
        version,
        metadata.uuid(),
        Definition.of(metadata, masking, salt),
        RefState.allOf(metadata),
        Ancestry.of(metadata.snapshots()),
        statisticsOf(metadata));
  }

  /** The head of {@code main}, or null when there is none. */
  public @Nullable Long mainSnapshotId() {
    RefState main = refs.get(SnapshotRef.MAIN_BRANCH);
    return main == null ? null : main.snapshotId();
  }

  public Digest withSnapshots(Ancestry other) {
    return new Digest(version, uuid, definition, refs, other, statistics);
  }

  private static List<StatisticsChange.File> statisticsOf(TableMetadata metadata) {
    return Stream.concat(
            metadata.statisticsFiles().stream()
                .map(
                    file ->
                        new StatisticsChange.File(
                            StatisticsChange.Kind.TABLE,
                            Long.toString(file.snapshotId()),
                            file.path(),
                            file.fileSizeInBytes())),
            metadata.partitionStatisticsFiles().stream()
                .map(
                    file ->
                        new StatisticsChange.File(
                            StatisticsChange.Kind.PARTITION,
                            Long.toString(file.snapshotId()),
                            file.path(),
                            file.fileSizeInBytes())))
        .toList();
  }
}
