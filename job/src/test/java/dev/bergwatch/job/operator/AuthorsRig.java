package dev.bergwatch.job.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.TableRules;
import dev.bergwatch.analysis.alerts.TableState;
import dev.bergwatch.analysis.authors.TableAuthors;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.EventSink;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.VersionAttributed;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;

/**
 * A real table under the real tail and rules, which feed the authors operator on a test's clock.
 */
final class AuthorsRig {
  static final Set<String> WITH_AUTHORS = Set.of(Lake.NAME);

  /** All that the rules gave, and all that the operator did. */
  final List<Event> judged = new ArrayList<>();

  final List<Event> sent = new ArrayList<>();
  KeyedOneInputStreamOperatorTestHarness<String, Event, Event> operator;

  private final Lake lake;
  private final TestTable table;
  private final AlertSettings alerts;
  private final TableRules rules;
  private final Tail tail;
  private TableState ruleState;
  private Cursor cursor;
  private long nowMs;

  /**
   * @param start null for a table that was created while its catalog was watched
   */
  AuthorsRig(Lake lake, TestTable table, Start start, String alertsYaml, Set<String> catalogs)
      throws Exception {
    this.lake = lake;
    this.table = table;
    alerts = Config.parse("alerts: {" + alertsYaml + "}").alerts();
    rules = new TableRules(alerts, name -> Start.LATEST.equals(start), () -> {});
    tail =
        new Tail(
            TailSettings.DEFAULT
                .withStart(start == null ? Start.LATEST : start)
                .withRewindAfter(Duration.ZERO),
            InstantSource.system());
    TableName name = TableName.of(Lake.NAME, table.id());
    Origin origin = new Origin(start == null, table.metadata().lastUpdatedMillis() + 1, null, null);
    cursor = Cursor.before(name.tableId(table.uuid(), 0), name, table.uuid(), origin);
    open(catalogs, null);
  }

  /** Each call returns what the operator sent meanwhile, in a few words an event. */
  List<String> poll() throws Exception {
    List<Event> events = read();
    events.addAll(judge(events));
    return send(events);
  }

  List<Event> read() {
    List<Event> events = new ArrayList<>();
    try (CatalogClient client =
        CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, lake.properties()))) {
      TableHead head = client.load(table.id());
      EventSink sink =
          (event, after) -> {
            if (event != null) {
              events.add(event);
            }
            cursor = after;
          };
      Tail.Outcome outcome;
      do {
        outcome = tail.advance(head, cursor, sink);
      } while (outcome != Tail.Outcome.CAUGHT_UP);
    }
    return events;
  }

  List<Event> judge(List<Event> events) {
    List<Event> out = new ArrayList<>();
    for (Event event : events) {
      if (rules.inputs().contains(event.type())) {
        ruleState = rules.accept(ruleState, event, nowMs, out::add);
      }
    }
    judged.addAll(out);
    return out;
  }

  List<String> claim(String actor, Evidence evidence, String version) throws Exception {
    return send(
        List.of(
            cursor
                .scope(nowMs, actor + version)
                .event(EventType.AUTHOR_CLAIMED, new AuthorClaim(actor, evidence, version))));
  }

  /** A hook's word on the table's present file. */
  List<String> claimHead(String actor) throws Exception {
    return claim(actor, Evidence.HOOK, nameOf(table.metadataFile()));
  }

  List<String> send(List<Event> events) throws Exception {
    Set<EventType> inputs = TableAuthors.inputsOf(alerts);
    for (Event event : events) {
      if (inputs.contains(event.type())) {
        operator.processElement(event, 0);
      }
    }
    return news();
  }

  List<String> pass(Duration time) throws Exception {
    nowMs += time.toMillis();
    operator.setProcessingTime(nowMs);
    List<Event> folded = new ArrayList<>();
    ruleState = ruleState == null ? null : rules.onTimer(ruleState, nowMs, folded::add);
    return send(folded);
  }

  void restore(Set<String> catalogs) throws Exception {
    OperatorSubtaskState saved = operator.snapshot(1, nowMs);
    operator.close();
    open(catalogs, saved);
  }

  List<String> finish() throws Exception {
    operator.getOperator().finish();
    return news();
  }

  static String nameOf(String location) {
    return location.replaceAll(".*/", "");
  }

  private void open(Set<String> catalogs, OperatorSubtaskState saved) throws Exception {
    AlertSettings settings = alerts;
    operator =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new FeedOperator<>(
                "authors", settings, "recent", metrics -> new TableAuthors(settings, catalogs)),
            Event::tableId,
            Types.STRING);
    operator.setup(
        Types.POJO(Event.class)
            .createSerializer(operator.getExecutionConfig().getSerializerConfig()));
    if (saved != null) {
      operator.initializeState(saved);
    }
    operator.open();
    operator.setProcessingTime(nowMs);
  }

  private List<String> news() {
    assertThat(operator.getSideOutput(GuardedOperator.FAILURES)).isNullOrEmpty();
    List<Event> news = operator.extractOutputValues();
    operator.getOutput().clear();
    sent.addAll(news);
    assertThat(sent).extracting(Event::id).doesNotHaveDuplicates();
    return news.stream().map(EventSchemas::decode).map(AuthorsRig::describe).toList();
  }

  private static String describe(ChangeEvent event) {
    if (event.data() instanceof VersionAttributed author) {
      return author.actor() + " " + author.evidence();
    }
    Alert alert = event.data(Alert.class);
    return alert.rule()
        + (event.type() == EventType.ALERT_RESOLVED ? " resolved" : "")
        + (alert.count() > 1 ? " x" + alert.count() : "")
        + (alert.actor() == null ? "" : " by " + alert.actor());
  }
}
