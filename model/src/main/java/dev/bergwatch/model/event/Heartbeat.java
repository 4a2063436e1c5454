package dev.bergwatch.model.event;

import java.util.List;

/**
 * One source reader's sign of life. The job's state is the sum over its {@code readers}.
 *
 * @param failing at most 20 of the failing tables
 * @param behind at most 20 of the tables with versions still to report
 * @param failingCatalogs catalogs that cannot be listed, with the cause
 */
public record Heartbeat(
    int reader,
    int readers,
    long intervalMs,
    int tablesWatched,
    int tablesFailing,
    int tablesBehind,
    List<Trouble> failing,
    List<String> behind,
    List<Trouble> failingCatalogs)
    implements EventData {

  /** A table or a catalog, and what is wrong with it. */
  public record Trouble(String name, String cause) {}
}
