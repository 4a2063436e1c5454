package dev.bergwatch.connectors.manifest;

/**
 * Works on some of a manifest's blocks, while other workers have the rest. It gets its entries in
 * the manifest's order, and is used by one thread at a time.
 */
public interface BlockWorker {
  /**
   * Takes the next entry, on any thread. It must not wait.
   *
   * @return about how many bytes it holds for that entry until it is drained
   */
  int add(ManifestEntry entry);

  /**
   * Hands on what it holds, on the reading thread, after all that came before it in the manifest.
   *
   * @param blockFirstRowId what {@link ManifestEntry#rowIdInBlock()} counts from
   */
  void drain(long blockFirstRowId);
}
