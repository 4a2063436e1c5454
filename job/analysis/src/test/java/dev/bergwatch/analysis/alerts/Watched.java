package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.EventSink;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.policy.TableFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A real table under the real tail and the rules. The rules' state goes through its stored form
 * after every event, and every alert is held to the published schema.
 */
final class Watched {
  final AtomicInteger ruleFailures = new AtomicInteger();
  final List<Event> events = new ArrayList<>();
  long nowMs = System.currentTimeMillis();
  TableState state = new TableState();

  private final TestTable table;
  private final Start start;
  private final Tail tail;
  private final Map<String, String> catalog;
  private TableRules rules;
  private Cursor cursor;

  Watched(Lake lake, TestTable table, Start start, String alerts) {
    this(lake, table, start, alerts, FileDetail.TOTALS);
  }

  Watched(Lake lake, TestTable table, Start start, String alerts, FileDetail files) {
    this.table = table;
    this.start = start;
    this.catalog = lake.properties();
    this.tail =
        new Tail(
            TailSettings.DEFAULT
                .withStart(start)
                .withFiles(files)
                .withRewindAfter(Duration.ZERO)
                .withHistoryOf(TableFilter.ALL.include()),
            InstantSource.system());
    configure(alerts);
    long watchedSinceMs = table.metadata().lastUpdatedMillis() + 1;
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> System.currentTimeMillis() > watchedSinceMs);
    TableName name = TableName.of(Lake.NAME, table.id());
    cursor =
        Cursor.before(
            name.tableId(table.uuid(), 0),
            name,
            table.uuid(),
            new Origin(false, watchedSinceMs, null, null));
  }

  /** The section {@code alerts}, which may hold {@code readiness} too. */
  static AlertSettings settings(String alerts) {
    return Section.read(
        alerts,
        root -> AlertSettings.read(root, root.sections("readiness"), Masking.DEFAULT, true));
  }

  /** As a restart with other settings does. */
  void configure(String alerts) {
    rules =
        new TableRules(
            settings(alerts), name -> start.equals(Start.LATEST), ruleFailures::incrementAndGet);
  }

  /** The alerts for whatever was committed since the last call. */
  List<Alert> poll() {
    List<Event> news = new ArrayList<>();
    try (CatalogClient client =
        CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, catalog))) {
      TableHead head = client.load(table.id());
      EventSink sink =
          (event, after) -> {
            if (event != null
                && (event.type().route() == EventType.Route.TABLE
                    || event.type() == EventType.TABLE_HISTORY)) {
              news.add(event);
            }
            cursor = after;
          };
      Tail.Outcome outcome;
      do {
        outcome = tail.advance(head, cursor, sink);
      } while (outcome != Tail.Outcome.CAUGHT_UP);
    }
    return news.stream().flatMap(event -> accept(event).stream()).toList();
  }

  /** The source finds nothing new, this long from now. */
  List<Alert> currentIn(Duration wait) {
    return accept(cursor.current(System.currentTimeMillis() + wait.toMillis(), "tick"));
  }

  /** The signal with which the source ends a history that it has read. */
  void endHistory() {
    accept(cursor.current(state.historyEndMs, "history"));
  }

  void nextDay(EventType type, EventData data) {
    accept(cursor.scope(nowMs + Duration.ofDays(1).toMillis(), "tomorrow").event(type, data));
  }

  /** An event that comes from the source rather than from the table's log. */
  List<Alert> notice(EventType type, EventData data) {
    return accept(
        cursor.scope(System.currentTimeMillis(), UUID.randomUUID().toString()).event(type, data));
  }

  List<Alert> accept(Event event) {
    return step(
        out ->
            state =
                Objects.requireNonNullElseGet(
                    rules.accept(state, event, nowMs, out), TableState::new));
  }

  List<Alert> pass(Duration wait) {
    nowMs += wait.toMillis();
    return step(out -> rules.onTimer(state, nowMs, out));
  }

  Event last() {
    return events.get(events.size() - 1);
  }

  private List<Alert> step(Consumer<Consumer<Event>> work) {
    List<Event> out = new ArrayList<>();
    work.accept(alert -> out.add(EventSchemas.check(alert)));
    events.addAll(out);
    assertThat(events).extracting(Event::id).doesNotHaveDuplicates();
    try {
      state =
          StateFormats.TABLE.decode(StateFormats.TABLE.version(), StateFormats.TABLE.encode(state));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.stream()
        .filter(event -> event.type().route() == EventType.Route.ALERT)
        .map(alert -> alert.decode().data(Alert.class))
        .toList();
  }
}
