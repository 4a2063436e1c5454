package dev.bergwatch.job.alerts;

import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import java.util.function.Consumer;

/** What {@code replay --alerts} prints. */
public final class AlertReplay {
  private AlertReplay() {}

  /**
   * Derives the feed from one table's history.
   *
   * @param history plays the table's events, without the file-level ones, to a consumer
   * @param out takes one JSON line at a time
   */
  public static void run(Config config, Consumer<Consumer<Event>> history, Consumer<byte[]> out) {
    throw new UnsupportedOperationException("This build has no replay --alerts yet.");
  }
}
