package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.state.CheckpointTracker;

/** What all the tables of one reader share. */
record ReaderContext(
    SourceSettings settings,
    SourceRuntime runtime,
    CheckpointTracker checkpoints,
    SourceMetrics metrics) {
  long nowMs() {
    return runtime.clock().millis();
  }
}
