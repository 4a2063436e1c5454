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
 * @param notFound tables that are not found under their names
 * @param neverFound those of them that have never been read
 * @param identified UUIDs that were asked for, by table id
 * @param checkAgesMs for each catalog that misses a table: how long ago the tables that have waited
 *     longest were last found under their names, by id. Not times, since two machines' clocks
 *     differ.
 * @param caughtUp whether each table has been at its head or failing, and a checkpoint holds that
 * @param troubles a line for each of the first few failing tables
 */
public record ReaderStatus(
    int tables,
    Set<String> notFound,
    Set<String> neverFound,
    List<Done> done,
    Map<String, String> identified,
    Map<String, Map<String, Long>> checkAgesMs,
    boolean caughtUp,
    List<String> troubles)
    implements SourceEvent {

  public static final int MAX_CHECK_AGES = 200;

  /** A directive whose event is out for good, and the table's last schema. */
  public record Done(String tableId, int directive, @Nullable String schemaJson)
      implements Serializable {}
}
