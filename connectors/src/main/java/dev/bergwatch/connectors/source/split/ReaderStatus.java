package dev.bergwatch.connectors.source.split;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * All that a reader has to tell the enumerator just now. Each replaces the last.
 *
 * @param failing how many of its tables are
 * @param notFound tables that are not found under their names
 * @param neverFound those of them that have never been read
 * @param identified UUIDs that were asked for, by table id
 * @param checks for each catalog that misses a table
 * @param shortOfBudget the catalogs where tables that should not wait do, for want of polls
 * @param caughtUp whether each table has been at its head or failing, and a checkpoint holds that
 * @param troubles a line for each of the first few failing tables
 */
public record ReaderStatus(
    int tables,
    int failing,
    Set<String> notFound,
    Set<String> neverFound,
    List<Done> done,
    Map<String, String> identified,
    Map<String, CheckAges> checks,
    Set<String> shortOfBudget,
    boolean caughtUp,
    List<String> troubles)
    implements SourceEvent {

  /**
   * How long ago tables were last found under their names. Not times, since two machines' clocks
   * differ.
   *
   * @param oldestMs by id, for those that have waited longest
   * @param othersMs no other has waited longer; null if there is no other
   */
  public record CheckAges(Map<String, Long> oldestMs, @Nullable Long othersMs)
      implements Serializable {}

  /** A directive whose event is out for good, and the table's last schema. */
  public record Done(String tableId, int directive, @Nullable String schemaJson)
      implements Serializable {}
}
