package dev.bergwatch.connectors.delta;

import org.apache.iceberg.Snapshot;

/** What a snapshot's files are compared with. */
public sealed interface Base {

  /** An empty table: all live files are added. */
  static Base none() {
    return new None();
  }

  static Base of(Snapshot snapshot) {
    return new Retained(snapshot);
  }

  /** A snapshot that has left the metadata, whose files may still exist. */
  static Base list(long snapshotId, String manifestList) {
    return new Remembered(snapshotId, manifestList);
  }

  /** Nothing readable: the status that the writer gave each entry has to do. */
  static Base unknown() {
    return new Unknown();
  }

  record None() implements Base {}

  record Retained(Snapshot snapshot) implements Base {}

  record Remembered(long snapshotId, String manifestList) implements Base {}

  record Unknown() implements Base {}
}
