package dev.bergwatch.job.pipeline;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.Outages;
import dev.bergwatch.analysis.alerts.TableRules;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.operator.OutageOperator;
import dev.bergwatch.job.operator.RuleOperator;
import dev.bergwatch.job.operator.WebhookOperator;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.FileInspection;
import dev.bergwatch.model.policy.Glob;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The alerts feed, as the pipeline sees it. */
public final class AlertFeed {
  private static final String ONE_KEY = "";

  private AlertFeed() {}

  /** Whether the feed needs its topic. */
  public static boolean enabled(Config config) {
    return config.alerts().anyRule();
  }

  /** The tables for which the source must say when they are current. */
  public static List<Glob> currencyTables(Config config) {
    return config
        .alerts()
        .standingRules()
        .flatMap(rule -> rule.tables().include().stream())
        .distinct()
        .toList();
  }

  /** How often it must say so: a tenth of the shortest freshness limit, from 1 s to 30 s. */
  public static Duration currencyInterval(Config config) {
    long tenthMs =
        config.alerts().freshness().stream()
            .mapToLong(limit -> limit.within().toMillis() / 10)
            .min()
            .orElse(Long.MAX_VALUE);
    return Duration.ofMillis(Math.max(1000, Math.min(30_000, tenthMs)));
  }

  /** From table events, internal signals and the footer feed's output to alerts. */
  public static DataStream<Event> attach(DataStream<Event> events, Config config) {
    AlertSettings settings = config.alerts();
    boolean custom = !settings.rules().isEmpty();
    DataStream<Event> ofTables =
        events
            .filter(event -> concernsRules(event, custom))
            .name("Events for rules")
            .uid("alerts-rule-input")
            .keyBy(Event::tableId, Types.STRING)
            .process(new RuleOperator(settings, config.watch()), events.getType())
            .name("Alert rules")
            .uid("alerts-rules");
    DataStream<Event> ofOutages =
        events
            .filter(event -> Outages.concerns(event.type()))
            .name("Failures")
            .uid("alerts-outage-input")
            .keyBy(event -> ONE_KEY, Types.STRING)
            .process(new OutageOperator(settings), events.getType())
            .name("Outages")
            .uid("alerts-outages")
            .forceNonParallel();

    ofTables
        .union(ofOutages)
        .keyBy(event -> ONE_KEY, Types.STRING)
        .transform("Webhooks", Types.VOID, new WebhookOperator.Draining(settings))
        .uid("alerts-webhooks")
        .forceNonParallel();
    // By key, or tasks downstream would take turns and a resolution could pass its alert.
    return ofTables.union(ofOutages.keyBy(Event::tableId, Types.STRING));
  }

  private static boolean concernsRules(Event event, boolean custom) {
    return switch (event.type()) {
      case FILE_INSPECTED -> !event.decode().data(FileInspection.class).findings().isEmpty();
      // The bulk of the stream, of which no built-in rule needs anything.
      case SNAPSHOT_ADDED, SNAPSHOT_COMPLETED, PARTITION_PUBLISHED, SNAPSHOT_REMOVED -> custom;
      default -> event.type().internal() || TableRules.shownToRules(event.type());
    };
  }
}
