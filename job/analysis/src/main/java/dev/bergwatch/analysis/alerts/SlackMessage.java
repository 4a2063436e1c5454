package dev.bergwatch.analysis.alerts;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An alert for Slack's incoming webhooks, in which a table's text can only ever be text. */
final class SlackMessage {
  /** Slack refuses a section with more than 3,000 characters. */
  private static final int MAX_LENGTH = 2900;

  private SlackMessage() {}

  static ObjectNode of(ChangeEvent event) {
    Alert alert = event.data(Alert.class);
    String state = event.type() == EventType.ALERT_RESOLVED ? "resolved" : alert.severity();
    String times = alert.count() > 1 ? ", " + alert.count() + " more times" : "";
    String by = alert.actor() == null ? "" : ", by " + RuleMatch.oneLine(alert.actor());
    String labels = alert.labels() == null ? "" : "\n" + Text.pairs(alert.labels(), ", ");
    String text =
        escape(
            "[%s] %s (%s%s)%s\n%s%s"
                .formatted(
                    state,
                    RuleMatch.oneLine(event.table()),
                    alert.rule(),
                    times,
                    by,
                    alert.message(),
                    labels));

    ObjectNode message = JsonNodeFactory.instance.objectNode();
    // The text is for notifications, and for receivers that know no blocks.
    message
        .put("text", text)
        .put("mrkdwn", false)
        .put("unfurl_links", false)
        .put("unfurl_media", false);
    ArrayNode blocks = message.putArray("blocks");
    blocks
        .addObject()
        .put("type", "section")
        .putObject("text")
        .put("type", "plain_text")
        .put("text", text)
        .put("emoji", false);
    String links =
        Stream.concat(link(alert.consoleUrl(), "Console"), link(alert.runbook(), "Runbook"))
            .collect(Collectors.joining(" "));
    if (!links.isEmpty()) {
      blocks
          .addObject()
          .put("type", "section")
          .putObject("text")
          .put("type", "mrkdwn")
          .put("text", links);
    }
    return message;
  }

  /** The only links, and the configuration's own. A URL that parses has no angle bracket or bar. */
  private static Stream<String> link(@Nullable String url, String label) {
    return Stream.ofNullable(url)
        .map(given -> "<" + given.replace("&", "&amp;") + "|" + label + ">");
  }

  /**
   * Slack's mentions and links need angle brackets; its imitators also honour a bare {@code @all}.
   */
  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      if (escaped.length() >= MAX_LENGTH) {
        return escaped.append('…').toString();
      }
      switch (c) {
        case '&' -> escaped.append("&amp;");
        case '<' -> escaped.append("&lt;");
        case '>' -> escaped.append("&gt;");
        case '@' -> escaped.append("@\u200B");
        default -> escaped.appendCodePoint(c);
      }
    }
    return escaped.toString();
  }
}
