package dev.bergwatch.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.bergwatch.analysis.text.EventSummary;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An event as one line for people: time, type, table, and what happened. It reads the JSON loosely,
 * because a topic may hold events of a later release, or records that are not ours.
 */
public final class EventLine {
  private static final int TYPE_WIDTH = 22;
  private static final int LONGEST_SUMMARY = 300;

  private EventLine() {}

  /** Renders a bergwatch event or an OpenLineage event. */
  public static String render(Terminal terminal, byte[] json) {
    JsonNode event = parse(json);
    String type = typeOf(event);
    boolean lineage = isLineage(event);
    String table = lineage ? datasetName(event) : tableOf(event);
    String summary = lineage ? lineage(event) : EventSummary.of(type, event.path("data"));
    return String.join(
            "  ",
            terminal.paint(Style.DIM, time(event.path(lineage ? "eventTime" : "time").asText())),
            terminal.paint(styleOf(type, event.path("data")), type)
                + " ".repeat(Math.max(0, TYPE_WIDTH - type.length())),
            terminal.paint(Style.BOLD, table),
            Text.safe(Text.shorten(summary, LONGEST_SUMMARY)))
        .stripTrailing();
  }

  /** The type without its prefix; {@code lineage} for OpenLineage, {@code unknown} for the rest. */
  public static String typeOf(byte[] json) {
    return typeOf(parse(json));
  }

  private static String typeOf(JsonNode event) {
    return isLineage(event)
        ? "lineage"
        : EventType.shortNameOf(event.path("type").asText("unknown"));
  }

  private static JsonNode parse(byte[] json) {
    try {
      return EventJson.tree(json);
    } catch (UncheckedIOException e) {
      return JsonNodeFactory.instance.missingNode();
    }
  }

  private static boolean isLineage(JsonNode event) {
    return event.has("schemaURL") && event.has("eventTime");
  }

  private static String tableOf(JsonNode event) {
    String source = event.path("source").asText();
    String subject = event.path("subject").asText();
    return typeOf(event).equals("heartbeat") || source.isEmpty()
        ? "-"
        : source.substring(source.lastIndexOf('/') + 1) + "." + subject;
  }

  private static JsonNode datasetOf(JsonNode event) {
    return event.has("dataset") ? event.path("dataset") : event.path("outputs").path(0);
  }

  // The dataset is named after its location, and its symlink after the table.
  private static String datasetName(JsonNode event) {
    JsonNode dataset = datasetOf(event);
    return dataset.at("/facets/symlinks/identifiers/0/name").asText(dataset.path("name").asText());
  }

  private static String lineage(JsonNode event) {
    String lifecycle =
        datasetOf(event).at("/facets/lifecycleStateChange/lifecycleStateChange").asText();
    String job = event.at("/job/name").asText();
    return Stream.of(event.path("eventType").asText(), lifecycle, job.isEmpty() ? "" : "by " + job)
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private static String time(String text) {
    try {
      return Text.time(OffsetDateTime.parse(text).toInstant().toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      return " ".repeat(Text.time(0).length());
    }
  }

  private static Style styleOf(String type, JsonNode data) {
    return switch (type) {
      case "alert.raised",
          "gap.detected",
          "table.failed",
          "table.dropped",
          "view.failed",
          "view.dropped" ->
          Style.RED;
      case "alert.resolved",
          "maintenance.resolved",
          "table.recovered",
          "view.recovered",
          "snapshot.published" ->
          Style.GREEN;
      case "schema.changed" -> data.path("breaking").asBoolean() ? Style.RED : Style.YELLOW;
      case "ref.changed" ->
          data.path("change").asText().equals("advanced") ? Style.DIM : Style.YELLOW;
      case "maintenance.requested", "lineage" -> Style.MAGENTA;
      case "version.completed", "snapshot.completed", "heartbeat" -> Style.DIM;
      default ->
          type.endsWith(".changed")
              ? Style.YELLOW
              : type.matches("(table|view)\\..*") ? Style.CYAN : Style.BLUE;
    };
  }
}
