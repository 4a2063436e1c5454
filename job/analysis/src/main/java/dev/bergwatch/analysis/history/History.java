package dev.bergwatch.analysis.history;

import dev.bergwatch.analysis.history.VersionRow.Status;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.tail.VersionReader;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Reads a run of versions into rows. A version that cannot be read costs only its own details. */
public final class History {

  private final TableHead head;
  private final Table table;
  private final VersionDiff diff;
  private final Set<String> logged;

  private record Read(TableVersion version, Digest digest) {}

  public History(TableHead head, Masking masking) {
    this.head = head;
    this.table = head.table();
    this.diff = new VersionDiff(masking);
    this.logged =
        Versions.logged(head).refs().stream().map(VersionRef::fileName).collect(Collectors.toSet());
  }

  /** Sends the rows of the versions from one place up to another, oldest first. */
  public void rows(List<VersionRef> refs, int from, int to, Consumer<VersionRow> out) {
    int start = from;
    Digest previous = null;
    // The first row's changes are against the nearest readable version before it.
    while (previous == null && start > 0) {
      previous = digestIfReadable(refs.get(--start));
    }
    boolean coalesced = previous != null && start < from - 1;
    VersionReader versions = new VersionReader(head, refs.subList(from, to), snapshot -> {});
    for (int i = from; i < to; i++) {
      Read read;
      try {
        read = digested(versions.next());
      } catch (RuntimeException e) {
        out.accept(withoutDetails(refs.get(i), Status.of(e), Failures.describe(e)));
        coalesced = previous != null;
        continue;
      }
      out.accept(row(refs.get(i), Status.OK, null, read, coalesced, changes(previous, read)));
      previous = read.digest();
      coalesced = false;
    }
  }

  /** What the head alone tells of a version. */
  public VersionRow unread(VersionRef ref) {
    return withoutDetails(ref, Status.NOT_READ, null);
  }

  /** No file names its own location, so that of a copy's head is inferred from its neighbours'. */
  private static String recordedLocation(TableHead head) {
    VersionRef ref = head.version().ref();
    TableMetadata metadata = head.metadata();
    if (!head.name().catalog().equals(TableFolder.CATALOG)
        || Locations.local(ref.location()).isEmpty()) {
      return ref.location();
    }
    List<VersionRef> log = head.version().log();
    String usual =
        log.isEmpty()
            ? metadata.location() + "/metadata"
            : log.get(log.size() - 1).location().replaceFirst("/[^/]*$", "");
    return metadata.property(TableProperties.WRITE_METADATA_LOCATION, usual).replaceFirst("/+$", "")
        + "/"
        + ref.fileName();
  }

  private Read digested(TableVersion version) {
    return new Read(version, diff.digest(version));
  }

  private @Nullable Digest digestIfReadable(VersionRef ref) {
    try {
      return diff.digest(head.read(ref));
    } catch (RuntimeException unreadable) {
      return null;
    }
  }

  private List<DescribedChange> changes(@Nullable Digest previous, Read read) {
    TableMetadata metadata = read.version().metadata();
    if (previous != null) {
      return withoutPlainAdvances(diff.between(previous, read.digest(), metadata));
    }
    int snapshots = metadata.snapshots().size();
    boolean first = Versions.isFirst(read.version()) && snapshots <= 1;
    String words =
        "%s: format %d, %s%s"
            .formatted(
                first ? "first version" : "oldest readable version",
                metadata.formatVersion(),
                Text.count(metadata.schema().columns().size(), "column"),
                first ? "" : ", " + Text.count(snapshots, "snapshot"));
    DescribedChange baseline =
        new DescribedChange(
            DescribedChange.Category.OTHER, EventType.TABLE_DISCOVERED.shortName(), words, null);
    List<DescribedChange> commits =
        first ? diff.snapshotsSince(Ancestry.EMPTY, read.digest(), metadata) : List.of();
    return Stream.concat(Stream.of(baseline), commits.stream()).toList();
  }

  /** That a branch moved on to the commit made on it goes without saying. */
  private static List<DescribedChange> withoutPlainAdvances(List<DescribedChange> changes) {
    Set<String> added =
        DescribedChange.dataOf(changes, SnapshotInfo.class)
            .map(SnapshotInfo::snapshotId)
            .collect(Collectors.toSet());
    return changes.stream()
        .filter(
            change ->
                !(change.data() instanceof RefChange ref
                    && added.contains(ref.newSnapshotId())
                    && (ref.change() == RefChange.Kind.ADVANCED
                        || (ref.change() == RefChange.Kind.CREATED
                            && ref.name().equals(SnapshotRef.MAIN_BRANCH)))))
        .toList();
  }

  private VersionRow withoutDetails(VersionRef ref, Status status, @Nullable String warning) {
    return row(ref, status, warning, null, false, null);
  }

  private VersionRow row(
      VersionRef ref,
      Status status,
      @Nullable String warning,
      @Nullable Read read,
      boolean coalesced,
      @Nullable List<DescribedChange> changes) {
    // From the head's snapshot log and not from the version, because that is what Iceberg does.
    Long latestId = SnapshotUtil.nullableSnapshotIdAsOfTime(table, ref.lastUpdatedMs());
    Snapshot latest = latestId == null ? null : table.snapshot(latestId);
    return new VersionRow(
        EventJson.time(ref.lastUpdatedMs()),
        ref.equals(head.version().ref()) ? recordedLocation(head) : ref.location(),
        EventJson.snapshotId(latestId),
        latest == null ? null : latest.schemaId(),
        latest == null ? null : latest.sequenceNumber(),
        read == null ? null : read.digest().definition().shownProperties(),
        status,
        warning,
        logged.contains(ref.fileName()),
        coalesced,
        changes == null
            ? null
            : DescribedChange.dataOf(changes, SnapshotInfo.class)
                .reduce((earlier, later) -> later)
                .map(SnapshotInfo::writer)
                .orElse(null),
        changes,
        read == null ? null : TableSize.of(read.version().metadata().currentSnapshot()),
        ref);
  }
}
