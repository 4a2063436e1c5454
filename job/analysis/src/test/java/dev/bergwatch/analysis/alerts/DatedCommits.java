package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableCurrent;
import dev.bergwatch.model.event.VersionCompleted;
import dev.bergwatch.model.event.Writer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Weeks of a table's events for the rules. Iceberg cannot be made to date them. */
final class DatedCommits {
  final List<ChangeEvent> alerts = new ArrayList<>();
  TableState state;

  private final TableRules rules;
  private long events;

  DatedCommits(Instant created) {
    this(created, "anomalies: {name: usual}");
  }

  DatedCommits(Instant created, String settings) {
    rules = new TableRules(Watched.settings(settings), name -> true, () -> {});
    send(
        created,
        EventType.TABLE_CREATED,
        EventJson.mapper()
            .convertValue(
                Map.of("properties", Map.of(), "schema", EventJson.tree("{\"fields\":[]}")),
                TableBaseline.class));
    send(created, EventType.VERSION_COMPLETED, new VersionCompleted(null, null, false, null));
  }

  /** After a poll that found nothing. */
  void append(Instant time, long rows) {
    append(time, rows, 0);
  }

  void append(Instant time, long rows, long nulls) {
    poll(time);
    commit(time, "append", Map.of("added-records", "" + rows, "total-records", "1"), rows, nulls);
  }

  void commit(Instant time, String operation, Map<String, String> summary, long rows, long nulls) {
    ColumnTotal customer =
        new ColumnTotal(
            1, "customer", "string", rows, rows, nulls, null, 0, null, null, null, null, null);
    send(
        time,
        EventType.SNAPSHOT_PUBLISHED,
        new SnapshotInfo(
            "" + events,
            "1",
            events,
            EventJson.time(time.toEpochMilli()),
            operation,
            summary,
            List.of("main"),
            Writer.of(summary),
            true,
            null,
            rows,
            List.of(customer),
            List.of()));
  }

  void poll(Instant time) {
    send(time, EventType.TABLE_CURRENT, new TableCurrent(null));
  }

  void send(Instant time, EventType type, EventData data) {
    Event event =
        new EventScope(
                "id",
                "lake",
                "sales.orders",
                null,
                "v.metadata.json",
                time.toEpochMilli(),
                "" + ++events)
            .event(type, data);
    state =
        rules.accept(
            state,
            event,
            time.toEpochMilli(),
            alert -> alerts.add(EventSchemas.check(alert).decode()));
  }

  /** The alerts since the last call, which also takes the state through its stored form. */
  List<String> news() {
    assertThat(alerts).extracting(ChangeEvent::id).doesNotHaveDuplicates();
    List<String> news =
        alerts.stream()
            .map(
                event ->
                    (event.type() == EventType.ALERT_RESOLVED ? "resolved: " : "")
                        + event.data(Alert.class).message())
            .toList();
    alerts.clear();
    try {
      state =
          StateFormats.TABLE.decode(StateFormats.TABLE.version(), StateFormats.TABLE.encode(state));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return news;
  }
}
