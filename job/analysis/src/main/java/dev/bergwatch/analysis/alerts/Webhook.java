package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.EndpointSection;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionLate;
import dev.bergwatch.model.event.PartitionReady;
import dev.bergwatch.model.policy.TableFilter;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An HTTP receiver of alerts, of ready and late partitions, or of maintenance requests.
 *
 * @param severities those it receives
 */
public record Webhook(
    Endpoint endpoint,
    WebhookFormat format,
    List<Feed> events,
    List<Severity> severities,
    TableFilter tables)
    implements Serializable {

  /** Slack takes a message a second, and may drop those of a burst without a word. */
  private static final Duration SLACK_SPACING = Duration.ofSeconds(1);

  /** What a webhook can ask for. */
  public enum Feed {
    ALERTS,
    READINESS,
    MAINTENANCE
  }

  public Webhook {
    endpoint = format == WebhookFormat.SLACK ? endpoint.spaced(SLACK_SPACING) : endpoint;
  }

  static List<Webhook> readAll(List<Section> sections) {
    Set<String> names = new HashSet<>();
    return sections.stream().map(section -> read(section, names)).toList();
  }

  private static Webhook read(Section section, Set<String> names) {
    Webhook hook =
        new Webhook(
            EndpointSection.read(RuleSections.name(section, names), section),
            section.choice("format", WebhookFormat.JSON),
            section.list("events", text -> Values.choice(text, Feed.class), List.of(Feed.ALERTS)),
            section.list(
                "severities",
                text -> Values.choice(text, Severity.class),
                List.of(Severity.values())),
            RuleSections.tables(section));
    if (hook.format != WebhookFormat.JSON && !hook.events.stream().allMatch(Feed.ALERTS::equals)) {
      section.problem(
          "events",
          "only the format json can carry partitions or requests. Give them a webhook of their own.");
    }
    return hook;
  }

  /** False for a scheduler's webhook, and for one that is only for the watchdog. */
  public boolean takesAlerts() {
    return events.contains(Feed.ALERTS) && !severities.isEmpty();
  }

  public boolean wants(ChangeEvent event) {
    if (event.type().route() == EventType.Route.MAINTENANCE) {
      // A description has a request's data, and a scheduler would run it once more.
      return events.contains(Feed.MAINTENANCE)
          && tables.matches(event.table())
          && event.type() != EventType.MAINTENANCE_DESCRIBED;
    }
    if (event.type().route() == EventType.Route.READINESS) {
      boolean historical =
          event.data() instanceof PartitionReady ready
              ? ready.historical()
              : event.data(PartitionLate.class).historical();
      return events.contains(Feed.READINESS) && tables.matches(event.table()) && !historical;
    }
    Alert alert = event.data(Alert.class);
    boolean concerned =
        event.subject().equals(CatalogTrouble.WHOLE_CATALOG)
            ? tables.mayMatchUnder(event.catalog() + ".")
            : tables.matches(event.table());
    return (concerned || event.table().equals(FeedGuard.ANY_TABLE))
        && events.contains(Feed.ALERTS)
        && !alert.historical()
        && severities.contains(Severity.of(alert));
  }
}
