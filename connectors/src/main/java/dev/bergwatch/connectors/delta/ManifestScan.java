package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestReader;
import dev.bergwatch.connectors.storage.Storage;
import java.util.List;
import java.util.function.BiConsumer;

/** Reads manifests in order, while the small ones that come next are being fetched. */
final class ManifestScan {
  /** A larger manifest takes longer to decode than to ask for, and is streamed. */
  static final int SMALL_BYTES = 256 << 10;

  static final int FETCH_AHEAD = 16;

  private ManifestScan() {}

  static void each(
      Storage storage,
      List<ManifestSelection> selections,
      BiConsumer<ManifestSelection, ManifestReader> action) {
    int requested = 1;
    for (int at = 0; at < selections.size(); at++) {
      for (; requested < Math.min(selections.size(), at + 1 + FETCH_AHEAD); requested++) {
        prefetchIfSmall(storage, selections.get(requested).manifest());
      }
      try (ManifestReader reader = ManifestReader.open(storage, selections.get(at).manifest())) {
        action.accept(selections.get(at), reader);
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure is for the real read to report.
  static void prefetchIfSmall(Storage storage, ListedManifest manifest) {
    if (manifest.length() <= SMALL_BYTES && storage.isRemote(manifest.path())) {
      storage.prefetch(manifest.path());
    }
  }
}
