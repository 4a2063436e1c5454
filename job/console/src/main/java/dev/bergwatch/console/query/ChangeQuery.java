package dev.bergwatch.console.query;

import dev.bergwatch.console.store.Kind;
import dev.bergwatch.console.store.Sql;
import dev.bergwatch.model.event.EventType;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A part of the audit trail, newest first. Every list is a merge of one index range for each {@link
 * Kind} that it wants, so it costs the same however many events lie between those that match.
 *
 * @param tableIds null for all tables
 * @param types without their prefix; none for every type of the {@code changes} topic
 * @param before exclusive
 */
public record ChangeQuery(
    @Nullable List<Long> tableIds,
    List<String> types,
    @Nullable String property,
    @Nullable String actor,
    @Nullable Instant since,
    @Nullable Instant before,
    Detail detail) {
  /** A page ends early rather than hold more. */
  private static final long MAX_PAGE_CHARACTERS = 8 << 20;

  /** What else a list has, or leaves out. */
  public enum Detail {
    /** Exactly what the filter matches. */
    EXACT,
    /** Also the gaps of those tables and that time, since a match may have been lost in one. */
    WITH_GAPS,
    /** The same, without the routine events. */
    NOTABLE
  }

  public static ChangeQuery notable(@Nullable List<Long> tableIds) {
    return new ChangeQuery(tableIds, List.of(), null, null, null, null, Detail.NOTABLE);
  }

  public static ChangeQuery of(long tableId, EventType... types) {
    return new ChangeQuery(List.of(tableId), List.of(), null, null, null, null, Detail.EXACT)
        .only(Set.of(types));
  }

  public ChangeQuery only(Set<EventType> wanted) {
    return new ChangeQuery(
        tableIds,
        wanted.stream().map(EventType::shortName).toList(),
        property,
        actor,
        since,
        before,
        detail);
  }

  public Page<Change> page(Handle handle, Paging paging) {
    List<Object> cursor = paging.keys(List.of(Long.class, Long.class));
    List<Object> from =
        !cursor.isEmpty()
            ? cursor
            : List.of(before == null ? Long.MAX_VALUE : before.toEpochMilli(), 0L);
    List<String> ranges = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (Kind kind : Kind.all(handle)) {
      boolean inPlace = detail != Detail.EXACT && Kind.isGap(kind.type());
      if (inPlace || wants(kind)) {
        values.add(kind.id());
        values.addAll(from);
        values.add(since == null ? Long.MIN_VALUE : since.toEpochMilli());
        ranges.add(
            """
            SELECT * FROM (SELECT at_ms, seq FROM events
              WHERE kind = ? AND (at_ms, seq) < (?, ?) AND %s >= ?%s%s
              ORDER BY at_ms DESC, seq DESC LIMIT %d) r"""
                .formatted(
                    // The console's own gap lasts from its place in the list until its time.
                    kind.type().equals(Kind.CONSOLE_GAP) ? "time_ms" : "at_ms",
                    ofTables(kind, values),
                    inPlace ? "" : ofFilter(values),
                    paging.limit() + 1));
      }
    }
    if (ranges.isEmpty()) {
      return new Page<>(List.of(), null);
    }
    String sql =
        "SELECT at_ms, seq FROM (%s) m ORDER BY at_ms DESC, seq DESC LIMIT %d"
            .formatted(String.join(" UNION ALL ", ranges), paging.limit() + 1);
    return load(
        handle,
        handle
            .select(sql, values.toArray())
            .map((row, context) -> List.of(row.getLong(1), row.getLong(2)))
            .list(),
        paging.limit());
  }

  private boolean wants(Kind kind) {
    return (property == null || kind.is(EventType.PROPERTY_CHANGED))
        && !(kind.routine() && detail == Detail.NOTABLE)
        && (types.isEmpty() ? !kind.derived() : types.contains(kind.type()));
  }

  /** What the console missed may concern any table. */
  private String ofTables(Kind kind, List<Object> values) {
    if (tableIds == null || kind.type().equals(Kind.CONSOLE_GAP)) {
      return "";
    }
    values.addAll(tableIds);
    return tableIds.isEmpty() ? " AND FALSE" : " AND table_id IN (" + Sql.marks(tableIds) + ")";
  }

  /** Only the narrowest condition may use its index: SQLite has no statistics to choose by. */
  private String ofFilter(List<Object> values) {
    String conditions = "";
    if (property != null) {
      conditions += tableIds == null ? " AND property = ?" : " AND property || '' = ?";
      values.add(Sql.key(property));
    }
    if (actor != null) {
      conditions +=
          tableIds == null && property == null ? " AND actor = ?" : " AND actor || '' = ?";
      values.add(Sql.key(actor));
    }
    return conditions;
  }

  /** Each place is an event's time and its number. */
  private static Page<Change> load(Handle handle, List<List<Long>> places, int limit) {
    List<Long> wanted = places.stream().limit(limit).map(place -> place.get(1)).toList();
    if (wanted.isEmpty()) {
      return new Page<>(List.of(), null);
    }
    List<Change> changes = new ArrayList<>();
    String sql = Change.SELECT + "WHERE e.seq IN (%s) ORDER BY e.at_ms DESC, e.seq DESC";
    handle
        .select(sql.formatted(Sql.marks(wanted)), wanted.toArray())
        .scanResultSet(
            (results, context) -> {
              long characters = 0;
              try (ResultSet row = results.get()) {
                while (characters < MAX_PAGE_CHARACTERS && row.next()) {
                  changes.add(Change.read(row));
                  characters += row.getString("json").length();
                }
              }
              return characters;
            });
    boolean more = !changes.isEmpty() && changes.size() < places.size();
    return new Page<>(changes, more ? Paging.cursorOf(places.get(changes.size() - 1)) : null);
  }
}
