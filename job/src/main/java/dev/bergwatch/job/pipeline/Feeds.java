package dev.bergwatch.job.pipeline;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.DataRuleSettings;
import dev.bergwatch.analysis.alerts.Outages;
import dev.bergwatch.analysis.alerts.TableRules;
import dev.bergwatch.analysis.alerts.TableState;
import dev.bergwatch.analysis.authors.AuthorState;
import dev.bergwatch.analysis.authors.TableAuthors;
import dev.bergwatch.analysis.dependencies.Dependencies;
import dev.bergwatch.analysis.footers.FooterSettings;
import dev.bergwatch.analysis.lineage.Catalogs;
import dev.bergwatch.analysis.lineage.LineageSettings;
import dev.bergwatch.analysis.lineage.TableLineage;
import dev.bergwatch.analysis.lineage.TableShape;
import dev.bergwatch.analysis.maintenance.CandidateTracker;
import dev.bergwatch.connectors.kafka.KeyedJson;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.maintenance.MaintenanceOperator;
import dev.bergwatch.job.operator.ChooseFiles;
import dev.bergwatch.job.operator.DependencyOperator;
import dev.bergwatch.job.operator.FeedOperator;
import dev.bergwatch.job.operator.GuardedOperator;
import dev.bergwatch.job.operator.HttpOperator;
import dev.bergwatch.job.operator.OutageOperator;
import dev.bergwatch.job.operator.ReadFooters;
import dev.bergwatch.job.operator.SilenceOperator;
import dev.bergwatch.job.operator.ViewOperator;
import dev.bergwatch.job.operator.WebhookOperator;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInspection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** The operators of the derived feeds. Their uids and state names are in savepoints. */
final class Feeds {
  private static final TypeInformation<Event> EVENTS = TypeInformation.of(Event.class);
  private static final Set<EventType> ALERTS =
      Set.of(EventType.ALERT_RAISED, EventType.ALERT_RESOLVED, EventType.ALERT_DESCRIBED);
  private static final KeySelector<Event, String> ONE_KEY = event -> "";

  /** Flink's queue blocks when it is full, so it must outsize the reads that we admit. */
  private static final int SPARE_CAPACITY = 1024;

  /** Flink's value for none: its timeout would fail the job, while ours skips the file. */
  private static final long NO_TIMEOUT = 0;

  /** A name is given to another table only some checkpoints after the first has left it. */
  private static final int CHECKPOINTS_PER_TAKEOVER = 4;

  private final Config config;
  private final AlertSettings alerts;

  /** The alerts of the guards of the feeds that have been added so far. */
  private final List<DataStream<Event>> failures = new ArrayList<>();

  Feeds(Config config) {
    this.config = config;
    this.alerts = config.alerts();
  }

  /** From every event of the source to {@code file.inspected} events, without a shuffle. */
  DataStream<Event> footers(DataStream<Event> events) {
    FooterSettings settings = config.footers();
    DataStream<Event> read =
        AsyncDataStream.unorderedWait(
                select(events, "footers-choose", "Choose footers", new ChooseFiles(settings)),
                new ReadFooters(settings, config.configuredCatalogs(), config.masking(), alerts),
                NO_TIMEOUT,
                TimeUnit.MILLISECONDS,
                settings.concurrency() + settings.queue() + SPARE_CAPACITY)
            .returns(EVENTS)
            .uid("footers-read")
            .name("Read footers");
    failures.add(
        select(read, "footers-failures", "Footer failures", Set.of(EventType.ALERT_RAISED)));
    return select(read, "inspections", "inspections", Set.of(EventType.FILE_INSPECTED));
  }

  /** The events of all views, in one order. Of the source's events it takes only the commands. */
  DataStream<Event> views(DataStream<Event> events, HostLink host) {
    return select(events, "views-commands", "Commands for views", Set.of(EventType.COMMAND_TAKEN))
        .keyBy(ONE_KEY, Types.STRING)
        .transform("Views", EVENTS, new ViewOperator(config.viewSource(), host::viewsCaughtUp))
        .uid("views")
        .forceNonParallel()
        .keyBy(ONE_KEY, Types.STRING);
  }

  /** The alerts about single tables, with what is downstream of each, and {@code view-broken}. */
  DataStream<Event> dependencies(
      FeedInput events, DataStream<Event> ofTables, Duration checkpointInterval) {
    boolean views = config.views().enabled();
    Duration takeover =
        Collections.max(
            List.of(
                alerts.failingAfter(), checkpointInterval.multipliedBy(CHECKPOINTS_PER_TAKEOVER)));
    return guarded(
        events
            .select(
                "dependencies-input",
                "Events for dependencies",
                event -> Dependencies.needs(event, views))
            .union(ofTables)
            .keyBy(ONE_KEY, Types.STRING)
            .transform(
                "Dependencies",
                EVENTS,
                new DependencyOperator(alerts, config.lineageCatalogs().commitInputs(), takeover))
            .uid("dependencies")
            .forceNonParallel());
  }

  DataStream<Event> maintenance(DataStream<Event> events) {
    return guarded(
        select(events, "maintenance-input", "maintenance input", CandidateTracker.INPUTS)
            .keyBy(Event::tableId, Types.STRING)
            .transform("maintenance", EVENTS, new MaintenanceOperator(config))
            .uid("maintenance"));
  }

  /** The alerts are those about single tables. */
  DataStream<KeyedJson> lineage(FeedInput events, DataStream<Event> ofTables) {
    DataRuleSettings rules = alerts.data();
    LineageSettings settings = config.lineage();
    Catalogs catalogs = config.lineageCatalogs();
    boolean reporting = settings.enabled() && (config.kafka() != null || settings.http() != null);
    FeedOperator<TableShape, KeyedJson> operator =
        new FeedOperator<>(
            "lineage", alerts, "shape", metrics -> new TableLineage(catalogs, rules, reporting));
    DataStream<KeyedJson> lineage =
        guarded(
            events
                .select("lineage-input", "Events for lineage", TableLineage.INPUTS)
                .union(
                    select(
                        ofTables,
                        "lineage-alerts",
                        "Alerts for lineage",
                        alert ->
                            alert.type() != EventType.ALERT_DESCRIBED
                                && rules.anomaliesOf(alert.key()).isPresent()))
                .keyBy(Event::tableId, Types.STRING)
                .transform("Lineage", TypeInformation.of(KeyedJson.class), operator)
                .uid("lineage-tables"));
    lineage
        .transform("Lineage over HTTP", Types.VOID, new HttpOperator(settings.http()))
        .uid("lineage-http")
        .forceNonParallel()
        // Chained, it would be saved with its neighbour's maximum parallelism and refuse a rescale.
        .startNewChain();
    return lineage;
  }

  /** The two outputs of the rules. */
  record Judged(DataStream<Event> alerts, DataStream<Event> partitions) {}

  /** From table events, signals and inspections to the alerts about single tables. */
  Judged tableRules(FeedInput events) {
    Set<EventType> inputs = TableRules.inputsOf(alerts);
    DataStream<Event> both =
        guarded(
            events
                .select(
                    "alerts-rule-input",
                    "Events for rules",
                    event -> inputs.contains(event.type()) && !isSoundFile(event))
                .keyBy(Event::tableId, Types.STRING)
                .transform("Alert rules", EVENTS, rules(alerts, config.watch()))
                .uid("alerts-rules"));
    return new Judged(
        select(both, "table-alerts", "Alerts of tables", ALERTS),
        select(
            both,
            "readiness",
            "Ready and late partitions",
            event -> !ALERTS.contains(event.type())));
  }

  /** The two outputs of the authors feed. */
  record Authored(DataStream<Event> attributions, DataStream<Event> alerts) {}

  /**
   * @param catalogs those that have a source of authors; of the others, only alerts are shuffled
   */
  Authored authors(DataStream<Event> events, DataStream<Event> ofTables, Set<String> catalogs) {
    Set<EventType> inputs = TableAuthors.inputsOf(alerts);
    List<String> prefixes = catalogs.stream().map(catalog -> catalog + ".").toList();
    DataStream<Event> both =
        guarded(
            select(
                    events,
                    "authors-input",
                    "Events for authors",
                    event ->
                        inputs.contains(event.type())
                            && prefixes.stream().anyMatch(event.key()::startsWith))
                .union(ofTables)
                .keyBy(Event::tableId, Types.STRING)
                .transform("Authors", EVENTS, authors(alerts, Set.copyOf(catalogs)))
                .uid("authors"));
    return new Authored(
        select(both, "attributions", "attributions", Set.of(EventType.VERSION_ATTRIBUTED)),
        select(both, "authors-alerts", "Alerts with actors", ALERTS));
  }

  /**
   * Every alert, once webhooks have it. Add it last: it takes in the others' failures.
   *
   * @param forSchedulers what webhooks may take beside alerts; no silence holds it back
   */
  DataStream<Event> alerts(
      FeedInput events, DataStream<Event> ofTables, DataStream<Event> forSchedulers) {
    DataStream<Event> ofOutages =
        guarded(
            events
                .select("alerts-outage-input", "Failures", Outages.INPUTS)
                .keyBy(ONE_KEY, Types.STRING)
                .transform("Outages", EVENTS, new OutageOperator(alerts))
                .uid("alerts-outages")
                .forceNonParallel());
    SingleOutputStreamOperator<Event> judged =
        failures.stream()
            .reduce(ofOutages, DataStream::union)
            .union(
                ofTables,
                events.select("alerts-commands", "Commands", Set.of(EventType.COMMAND_TAKEN)))
            .keyBy(ONE_KEY, Types.STRING)
            .transform("Silences", EVENTS, new SilenceOperator(alerts, config.console().url()))
            .uid("alerts-silences")
            .forceNonParallel();
    DataStream<Event> ofWebhooks =
        judged
            .getSideOutput(SilenceOperator.UNSILENCED)
            .union(forSchedulers)
            .keyBy(ONE_KEY, Types.STRING)
            .transform("Webhooks", Types.VOID, new WebhookOperator(alerts))
            .uid("alerts-webhooks")
            .forceNonParallel()
            .getSideOutput(GuardedOperator.FAILURES);
    // By key, or tasks downstream would take turns and a resolution could pass its alert.
    return judged.union(ofWebhooks).keyBy(Event::tableId, Types.STRING);
  }

  private static FeedOperator<TableState, Event> rules(AlertSettings alerts, WatchSettings watch) {
    Set<Start.Mode> atHead = Set.of(Start.Mode.LATEST, Start.Mode.INVENTORY);
    return new FeedOperator<>(
        "alerts",
        alerts,
        "table",
        metrics ->
            new TableRules(
                alerts,
                table -> atHead.contains(watch.settingsOf(table).start().mode()),
                metrics.counter("ruleFailures")::inc));
  }

  private static FeedOperator<AuthorState, Event> authors(
      AlertSettings alerts, Set<String> catalogs) {
    return new FeedOperator<>(
        "authors", alerts, "recent", metrics -> new TableAuthors(alerts, catalogs));
  }

  private static boolean isSoundFile(Event event) {
    try {
      return event.type() == EventType.FILE_INSPECTED
          && event.decode().data(FileInspection.class).findings().isEmpty();
    } catch (RuntimeException undecodable) {
      return false; // It goes on to the rules, whose guard reports it.
    }
  }

  private <O> DataStream<O> guarded(SingleOutputStreamOperator<O> operator) {
    failures.add(operator.getSideOutput(GuardedOperator.FAILURES));
    return operator;
  }

  private static DataStream<Event> select(
      DataStream<Event> events, String uid, String name, Set<EventType> types) {
    return select(events, uid, name, event -> types.contains(event.type()));
  }

  static DataStream<Event> select(
      DataStream<Event> events, String uid, String name, FilterFunction<Event> wanted) {
    return events.filter(wanted).uid(uid).name(name);
  }
}
