package dev.bergwatch.console.store;

import com.google.common.base.Enums;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.console.store.EventRows.Stored;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Keeps {@code alerts}, and each table's count of its open ones. */
final class AlertRows {
  /** An alert about a change is never resolved. It stays in view this long. */
  private static final Duration OPEN_FOR = Duration.ofDays(1);

  private static final String UNSEEN_END = "Not known: the console missed events";
  private static final String LASTING = "state IN ('OPEN', 'SILENCED')";

  private final Handle handle;
  private final long nowMs;
  private final Set<Long> changedTables = new TreeSet<>();

  AlertRows(Handle handle, long nowMs) {
    this.handle = handle;
    this.nowMs = nowMs;
  }

  /** For {@code alert.raised} and {@code alert.described}. */
  void raised(Stored stored, long tableId) {
    Incoming event = stored.event();
    boolean standing = event.data().path("standing").asBoolean();
    boolean historical = event.data().path("historical").asBoolean();
    long endsMs = event.sentMs() + (historical ? 0 : OPEN_FOR.toMillis());
    AlertState state =
        !standing && (historical || endsMs <= nowMs)
            ? AlertState.PAST
            : event.data().path("silenced").asBoolean() ? AlertState.SILENCED : AlertState.OPEN;
    changedTables.add(tableId);
    if (standing && continues(event, state)) {
      return;
    }
    handle
        .createUpdate("INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?)")
        .bind(0, stored.seq())
        .bind(1, event.text("alert_id"))
        .bind(2, tableId)
        .bind(3, event.name())
        .bind(4, event.text("rule"))
        .bind(5, rank(event.text("severity")))
        .bind(6, standing)
        .bind(7, state.name())
        .bind(8, stored.atMs())
        .bind(9, standing ? null : Long.valueOf(endsMs))
        .bind(10, event.json())
        .execute();
  }

  void resolved(Incoming event) {
    update(
        """
        UPDATE alerts SET state = 'PAST', ends_ms = ?, resolution = ?
        WHERE alert_id = ? AND (resolution IS NULL OR resolution = ?)""",
        event.sentMs(),
        event.text("message"),
        event.text("alert_id"),
        UNSEEN_END);
  }

  void recount(long tableId) {
    changedTables.add(tableId);
  }

  /** Any resolution may have been missed. The job describes those alerts that still stand. */
  void forgetStanding() {
    update(
        "UPDATE alerts SET state = 'PAST', ends_ms = ?, resolution = ? WHERE standing AND "
            + LASTING,
        nowMs,
        UNSEEN_END);
  }

  void closeOld() {
    update("UPDATE alerts SET state = 'PAST' WHERE ends_ms <= ? AND " + LASTING, nowMs);
  }

  void flush() {
    PreparedBatch counts =
        handle.prepareBatch(
            """
            UPDATE tables SET (open_alerts, severity) = (
              SELECT count(*), coalesce(max(a.severity + 0), 0) FROM alerts a
              WHERE a.table_id = :id AND a.state = 'OPEN')
            WHERE id = :id""");
    changedTables.forEach(id -> counts.bind("id", id).add());
    counts.execute();
  }

  /** Whether the alert already has a row, as when it was silenced, or raised in history. */
  private boolean continues(Incoming event, AlertState state) {
    return update(
        """
            UPDATE alerts SET state = ?, json = ?, ends_ms = NULL, resolution = NULL
            WHERE alert_id = ? AND (resolution IS NULL OR (resolution = ? AND raised_ms = ?))""",
        state.name(),
        event.json(),
        event.text("alert_id"),
        UNSEEN_END,
        event.plausibleTimeMs());
  }

  /** Returns whether it changed a row. */
  private boolean update(String sql, Object... values) {
    List<Long> tables = handle.select(sql + " RETURNING table_id", values).mapTo(Long.class).list();
    changedTables.addAll(tables);
    return !tables.isEmpty();
  }

  private static int rank(String severity) {
    return Enums.getIfPresent(Severity.class, severity.toUpperCase(Locale.ROOT))
        .or(Severity.WARNING)
        .rank();
  }
}
