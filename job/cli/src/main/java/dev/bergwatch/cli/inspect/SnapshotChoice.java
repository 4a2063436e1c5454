package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.catalog.TableHead;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a snapshot. Without any, it is the head of {@code main}. */
final class SnapshotChoice {
  @Option(
      names = "--snapshot",
      paramLabel = "ID",
      description = "This snapshot, not the current one.")
  private @Nullable Long id;

  @Option(names = "--ref", paramLabel = "NAME", description = "The snapshot of this branch or tag.")
  private @Nullable String ref;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description = "The snapshot that was current then (UTC unless it has an offset).")
  private @Nullable Instant at;

  boolean given() {
    return id != null || ref != null || at != null;
  }

  /** Null when nothing was chosen and the table has no current snapshot. */
  @Nullable Snapshot of(TableHead head) {
    if (Stream.of(id, ref, at).filter(Objects::nonNull).count() > 1) {
      throw CommandFailure.usage(
          "--snapshot, --ref and --at each choose a snapshot.", "Give one of them.");
    }
    TableMetadata metadata = head.metadata();
    if (id != null) {
      return retained(metadata, id);
    }
    if (at != null) {
      Long then = SnapshotUtil.nullableSnapshotIdAsOfTime(head.table(), at.toEpochMilli());
      if (then == null) {
        throw CommandFailure.notFound(
            "No retained snapshot is as old as " + at + ".", "bergwatch history shows the times.");
      }
      return retained(metadata, then);
    }
    if (ref == null || ref.equals(SnapshotRef.MAIN_BRANCH)) {
      return metadata.currentSnapshot();
    }
    SnapshotRef named = metadata.ref(ref);
    if (named == null) {
      Set<String> names = new TreeSet<>(metadata.refs().keySet());
      throw CommandFailure.notFound(
          "The table has no branch or tag " + ref + ".",
          names.isEmpty() ? "Leave out --ref." : Spelling.advice(ref, names));
    }
    return retained(metadata, named.snapshotId());
  }

  /** As in Iceberg: a branch is read with today's schema, a tag or a past snapshot with its own. */
  Schema schema(TableMetadata metadata, @Nullable Snapshot snapshot) {
    SnapshotRef named = ref == null ? null : metadata.ref(ref);
    boolean past = id != null || at != null || (named != null && named.isTag());
    return past && snapshot != null && snapshot.schemaId() != null
        ? metadata.schemasById().getOrDefault(snapshot.schemaId(), metadata.schema())
        : metadata.schema();
  }

  /** Says which table, version and snapshot the items are of. */
  static <T> ItemPrinter<T> introduce(
      ItemPrinter<T> printer, TableHead head, @Nullable Snapshot snapshot) {
    return printer
        .title(
            snapshot == null
                ? "The table has no current snapshot."
                : "Snapshot %d (%s, %s UTC)"
                    .formatted(
                        snapshot.snapshotId(),
                        Objects.toString(snapshot.operation(), "commit"),
                        Text.time(snapshot.timestampMillis())))
        .field("table", head.name().key())
        .field("metadata_file", head.version().ref().location())
        .field("snapshot_id", snapshot == null ? null : Long.toString(snapshot.snapshotId()))
        .field("manifest_list", snapshot == null ? null : snapshot.manifestListLocation());
  }

  private static Snapshot retained(TableMetadata metadata, long snapshotId) {
    Snapshot snapshot = metadata.snapshot(snapshotId);
    if (snapshot == null) {
      throw CommandFailure.notFound(
          "The table has no snapshot " + snapshotId + "; it may have expired.",
          "Take an id from bergwatch history, or give an older metadata file as TABLE.");
    }
    return snapshot;
  }
}
