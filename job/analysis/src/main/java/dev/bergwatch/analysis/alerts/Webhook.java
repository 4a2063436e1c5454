package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.EndpointSection;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.policy.TableFilter;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An HTTP receiver of alerts.
 *
 * @param severities those it receives
 */
public record Webhook(
    Endpoint endpoint, WebhookFormat format, List<Severity> severities, TableFilter tables)
    implements Serializable {

  /** Slack takes a message a second, and may drop those of a burst without a word. */
  private static final Duration SLACK_SPACING = Duration.ofSeconds(1);

  public Webhook {
    endpoint = format == WebhookFormat.SLACK ? endpoint.spaced(SLACK_SPACING) : endpoint;
  }

  static List<Webhook> readAll(List<Section> sections) {
    Set<String> names = new HashSet<>();
    return sections.stream()
        .map(
            section ->
                new Webhook(
                    EndpointSection.read(RuleSections.name(section, names), section),
                    section.choice("format", WebhookFormat.JSON),
                    section.list(
                        "severities",
                        text -> Values.choice(text, Severity.class),
                        List.of(Severity.values())),
                    RuleSections.tables(section)))
        .toList();
  }

  public boolean wants(ChangeEvent event) {
    Alert alert = event.data(Alert.class);
    boolean concerned =
        event.subject().equals(CatalogTrouble.WHOLE_CATALOG)
            ? tables.mayMatchUnder(event.catalog() + ".")
            : tables.matches(event.table());
    return (concerned || event.table().equals(FeedGuard.ANY_TABLE))
        && !alert.historical()
        && severities.contains(Severity.of(alert));
  }
}
