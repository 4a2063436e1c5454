package dev.bergwatch.console.store;

import dev.bergwatch.model.event.EventType;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * A type of event, and whether these are its routine ones. Every index of events has the kind
 * before the time, so a list of any kinds is a merge of index ranges, however rare they are.
 *
 * @param type without its prefix
 * @param routine true for what accompanies every commit, and says nothing that a person looks for
 * @param derived true for the events of the other topics than {@code changes}
 */
public record Kind(int id, String type, boolean routine, boolean derived) {
  /** The console's own event, which says that it has missed some of the job's. */
  public static final String CONSOLE_GAP = "console.gap";

  public static List<Kind> all(Handle handle) {
    return handle
        .createQuery("SELECT * FROM kinds ORDER BY type, routine")
        .map(
            (row, context) ->
                new Kind(
                    row.getInt("id"),
                    row.getString("type"),
                    row.getBoolean("routine"),
                    row.getBoolean("derived")))
        .list();
  }

  public boolean is(EventType known) {
    return type.equals(known.shortName());
  }

  public static boolean isGap(String type) {
    return type.equals(EventType.GAP_DETECTED.shortName()) || type.equals(CONSOLE_GAP);
  }
}
