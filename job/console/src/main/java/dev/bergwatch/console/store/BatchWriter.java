package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.console.store.EventRows.Stored;
import dev.bergwatch.model.event.EventType;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Stores one batch of records, and brings what is derived from them up to date. */
final class BatchWriter {
  /** No job has more readers. */
  private static final int MAX_READERS = 128;

  /** The subject of an alert about more than one table. */
  private static final String WHOLE_CATALOG = "*";

  private final Handle handle;
  private final long nowMs;
  private final EventRows events;
  private final TableRows tables;
  private final Definitions definitions;
  private final MainMoves main;
  private final AlertRows alerts;
  private final RequestRows requests;
  private final LineageRows lineage = new LineageRows();
  private final Batch batch;
  private long skipped;

  BatchWriter(Handle handle, Batch batch, long nowMs) {
    this.handle = handle;
    this.batch = batch;
    this.nowMs = nowMs;
    this.events = new EventRows(handle, batch.events());
    this.tables = new TableRows(handle, batch.tableNames());
    this.definitions = new Definitions(handle);
    this.main = new MainMoves(handle);
    this.alerts = new AlertRows(handle, nowMs);
    this.requests = new RequestRows(handle);
    this.skipped = batch.skipped();
  }

  void write() {
    for (Incoming event : batch.events()) {
      if (event.known() == EventType.HEARTBEAT) {
        int reader = event.data().path("reader").asInt();
        keepLatest("heartbeat " + Math.floorMod(reader, MAX_READERS), event);
      } else if (events.isNew(event)) {
        events.kindOf(event).ifPresentOrElse(kind -> store(event, kind), () -> skipped++);
      }
    }
    batch.runs().forEach(run -> lineage.add(tables.named(run.table()), run));
    events.flush(nowMs);
    tables.flush(nowMs);
    definitions.flush();
    main.flush();
    lineage.flush(handle);
    tables
        .merges()
        .forEach(
            (from, into) -> {
              new TableRemoval(handle).merge(from, into);
              alerts.recount(into);
            });
    alerts.flush();
    handle.execute("UPDATE progress SET skipped = skipped + ?", skipped);
  }

  private void store(Incoming event, Kind kind) {
    TableRow table = tableOf(event);
    Stored stored = events.add(event, kind, table);
    long tableId = table == null ? TableRow.NO_TABLE : table.id;
    EventType type = event.known();
    if (type == null) {
      return;
    }
    switch (type) {
      case ALERT_RAISED, ALERT_DESCRIBED -> alerts.raised(stored, tableId);
      case ALERT_RESOLVED -> alerts.resolved(event);
      case SILENCES_CHANGED -> keepLatest("silences", event);
      case MAINTENANCE_REQUESTED, MAINTENANCE_DESCRIBED -> requests.requested(event, tableId);
      case MAINTENANCE_RESOLVED -> requests.resolved(event, tableId);
      case COMMAND_COMPLETED -> {
        if (event.text("status").equals("accepted")) {
          handle.execute(
              "UPDATE progress SET describe_wanted = FALSE WHERE describe_id = ?",
              event.text("command_id"));
        }
      }
      default -> {
        if (table != null) {
          change(table, type, stored);
        }
      }
    }
  }

  /** Null for an event about a whole catalog or the job. */
  private @Nullable TableRow tableOf(Incoming event) {
    EventType type = event.known();
    if (type == null || type == EventType.COMMAND_COMPLETED) {
      return tables.find(event.name(), event.field("table_uuid")).orElse(null);
    }
    return type == EventType.SILENCES_CHANGED || event.subject().equals(WHOLE_CATALOG)
        ? null
        : tables.of(event);
  }

  private void change(TableRow table, EventType type, Stored stored) {
    Incoming event = stored.event();
    JsonNode data = event.data();
    if (event.isDescription() && table.described && table.state == TableLife.LIVE) {
      // After a restore, the job may describe a version older than the last that it had sent.
      return;
    }
    if (type == EventType.PROPERTY_CHANGED || type == EventType.SCHEMA_CHANGED) {
      definitions.set(table, "reduced", data.path("reduced"));
    }
    switch (type) {
      case TABLE_CREATED, TABLE_DISCOVERED, TABLE_DESCRIBED -> describe(table, stored);
      case TABLE_RENAMED -> table.state = afterRename(data);
      case VIEW_CREATED, VIEW_DISCOVERED, VIEW_DESCRIBED, VIEW_CHANGED ->
          describeView(table, event, TableLife.LIVE);
      case VIEW_RENAMED -> describeView(table, event, afterRename(data));
      case VIEW_DROPPED -> describeView(table, event, TableLife.DROPPED);
      case TABLE_DROPPED -> table.state = TableLife.DROPPED;
      case TABLE_FAILED, FAILURE_DESCRIBED -> {
        table.failure = event.text("cause");
        // Of a table that has never been read, there is no more to know.
        table.described |=
            type == EventType.FAILURE_DESCRIBED || !event.data().hasNonNull("metadata_file");
      }
      case TABLE_RECOVERED -> table.failure = null;
      case TABLE_CHANGED -> definitions.set(table, event.text("field"), data.path("new"));
      case PROPERTY_CHANGED -> definitions.changeProperty(table, data);
      case SCHEMA_CHANGED -> definitions.set(table, "schema", data.path("schema"));
      case PARTITION_SPEC_CHANGED -> definitions.set(table, "partition_spec", data.path("new"));
      case SORT_ORDER_CHANGED -> definitions.set(table, "sort_order", data.path("new"));
      case SNAPSHOT_PUBLISHED -> main.reached(table, stored, data);
      case REF_CHANGED -> {
        if (Incoming.isMain(event.text("name"))) {
          main.pointed(table, stored, event.field("new_snapshot_id"));
        }
      }
      default -> {}
    }
  }

  private void describe(TableRow table, Stored baseline) {
    JsonNode data = baseline.event().data();
    table.state = TableLife.LIVE;
    table.described = true;
    table.failure = null;
    definitions.describe(table, data);
    if (data.has("current_snapshot")) {
      main.reached(table, baseline, data.path("current_snapshot"));
    } else {
      // Of a table that cannot be read, the job knows the ref and not the snapshot.
      String head = data.at("/refs/main/snapshot_id").textValue();
      main.pointed(table, baseline, head == null ? null : Sql.key(head));
    }
  }

  /** Every event of a view has the whole of it. */
  private void describeView(TableRow view, Incoming event, TableLife state) {
    view.view = true;
    view.state = state;
    view.described = true;
    definitions.describe(view, event.data());
    lineage.replaceReads(view, event);
  }

  private static TableLife afterRename(JsonNode data) {
    return data.path("watched").asBoolean(true) ? TableLife.LIVE : TableLife.UNWATCHED;
  }

  private void keepLatest(String name, Incoming event) {
    handle.execute(
        "INSERT INTO latest VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET json = excluded.json",
        name,
        event.json());
  }
}
