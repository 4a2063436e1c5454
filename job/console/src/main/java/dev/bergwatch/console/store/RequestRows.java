package dev.bergwatch.console.store;

import org.jdbi.v3.core.Handle;

/** Keeps the queue of maintenance requests. */
record RequestRows(Handle handle) {
  /** A reminder or a description keeps the time of the first request. */
  void requested(Incoming event, long tableId) {
    handle.execute(
        """
        INSERT INTO requests VALUES (?, ?, TRUE, ?, ?, NULL, NULL, ?)
        ON CONFLICT (table_id, request_id) DO UPDATE
        SET open = TRUE, priority = excluded.priority, json = excluded.json,
          resolved_ms = NULL, resolution = NULL""",
        event.text("request_id"),
        tableId,
        event.data().path("priority").asDouble(),
        event.plausibleTimeMs(),
        event.json());
  }

  void resolved(Incoming event, long tableId) {
    handle.execute(
        "UPDATE requests SET open = FALSE, resolved_ms = ?, resolution = ? WHERE table_id = ? AND request_id = ?",
        event.sentMs(),
        event.text("reason").replace('_', ' '),
        tableId,
        event.text("request_id"));
    new GainRows(handle).resolved(event, tableId);
  }

  /** Any resolution may have been missed. The job describes those requests that are still open. */
  void forgetOpen(long nowMs) {
    handle.execute(
        "UPDATE requests SET open = FALSE, resolved_ms = ?, resolution = 'not known' WHERE open",
        nowMs);
  }
}
