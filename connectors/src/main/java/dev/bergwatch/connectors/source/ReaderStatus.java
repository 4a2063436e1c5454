package dev.bergwatch.connectors.source;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * All that a reader has to tell the enumerator just now. Each replaces the last.
 *
 * @param displaced tables that are not found under their names
 * @param identified UUIDs that were asked for, by table id
 * @param caughtUp whether each table has been at its head or failing, and a checkpoint holds that
 * @param troubles a line for each of the first few failing tables
 */
record ReaderStatus(
    int tables,
    Set<String> displaced,
    List<Done> done,
    Map<String, String> identified,
    boolean caughtUp,
    List<String> troubles)
    implements SourceEvent {

  /** A directive whose event is out for good, and the table's last schema. */
  record Done(String tableId, int directive, @Nullable String schemaJson) implements Serializable {}
}
