package dev.bergwatch.analysis.authors;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the events of a version have shown, until its {@code version.completed}. */
final class OpenVersion {
  static final int MAX_SNAPSHOTS = 16;
  static final int MAX_PROPERTIES = 32;
  static final int MAX_PROPERTY_LENGTH = 4096;
  static final int MAX_CAUSES = 96;

  final VersionRef ref;
  final List<String> snapshots = new ArrayList<>();

  /** See {@link Causes}. */
  final List<Long> causes = new ArrayList<>();

  /** Each key's new value, or null if it was removed. */
  final SortedMap<String, @Nullable String> properties = new TreeMap<>();

  /** False once it has another change, or more properties than are kept. */
  boolean onlyProperties = true;

  boolean created;
  boolean lostVersions;
  boolean rewritten;
  long untilMs;

  OpenVersion(VersionRef ref) {
    this.ref = ref;
  }

  void add(ChangeEvent event) {
    // A version can have thousands of partitions, which must leave room for what follows them.
    if (causes.size() < MAX_CAUSES / (event.type() == EventType.PARTITION_PUBLISHED ? 2 : 1)) {
      causes.addAll(Causes.of(event));
    }
    switch (event.type()) {
      case VERSION_COMPLETED -> {}
      case PROPERTY_CHANGED -> add(event.data(PropertyChange.class));
      case GAP_DETECTED -> {
        rewritten |= event.data(Gap.class).reason() == Gap.Reason.HISTORY_REWRITTEN;
        lostVersions = true;
      }
      case SNAPSHOT_ADDED -> {
        onlyProperties = false;
        if (snapshots.size() < MAX_SNAPSHOTS) {
          snapshots.add(event.data(SnapshotInfo.class).snapshotId());
        }
      }
      default -> {
        onlyProperties = false;
        created |= event.type() == EventType.TABLE_CREATED;
      }
    }
  }

  private void add(PropertyChange change) {
    int length = change.key().length() + Objects.toString(change.after(), "").length();
    onlyProperties &= properties.size() < MAX_PROPERTIES && length <= MAX_PROPERTY_LENGTH;
    if (onlyProperties) {
      properties.put(change.key(), change.after());
    }
  }

  static void write(StateWriter out, OpenVersion version) {
    out.text(version.ref.location()).number(version.ref.lastUpdatedMs()).number(version.untilMs);
    out.list(version.snapshots, StateWriter::text).list(version.causes, StateWriter::bits);
    out.number(version.properties.size());
    version.properties.forEach((key, value) -> out.text(key).optionalText(value));
    out.flag(version.onlyProperties).flag(version.created);
    out.flag(version.lostVersions).flag(version.rewritten);
  }

  static OpenVersion read(StateReader in) {
    OpenVersion version = new OpenVersion(new VersionRef(in.text(), in.number()));
    version.untilMs = in.number();
    version.snapshots.addAll(in.list(StateReader::text));
    version.causes.addAll(in.list(StateReader::bits));
    for (int left = in.integer(); left > 0; left--) {
      version.properties.put(in.text(), in.optionalText());
    }
    version.onlyProperties = in.flag();
    version.created = in.flag();
    version.lostVersions = in.flag();
    version.rewritten = in.flag();
    return version;
  }
}
