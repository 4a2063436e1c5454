package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Some of the entries of one manifest.
 *
 * @param copy how many times the same list has named this manifest before; part of its events' ids
 */
record ManifestSelection(ListedManifest manifest, int copy, Predicate<ManifestEntry> includes) {

  /** The live files of each manifest. */
  static List<ManifestSelection> live(List<ListedManifest> manifests) {
    Map<String, Integer> seen = new HashMap<>();
    List<ManifestSelection> selections = new ArrayList<>();
    for (ListedManifest manifest : manifests) {
      int copy = seen.merge(manifest.path(), 1, Integer::sum) - 1;
      selections.add(new ManifestSelection(manifest, copy, ManifestEntry::live));
    }
    return selections;
  }

  ManifestSelection only(Predicate<ManifestEntry> entries) {
    return new ManifestSelection(manifest, copy, entries);
  }

  Fingerprint id(EventScope scope, EventType type, long snapshotId) {
    return copy == 0
        ? scope.id(type, snapshotId, manifest.path())
        : scope.id(type, snapshotId, manifest.path(), copy);
  }
}
