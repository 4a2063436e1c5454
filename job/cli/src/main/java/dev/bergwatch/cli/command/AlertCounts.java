package dev.bergwatch.cli.command;

import com.google.common.base.Strings;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** How often each rule would have been raised. */
final class AlertCounts {
  private final Map<Kind, Count> counts =
      new TreeMap<>(Comparator.comparing(Kind::severity).reversed().thenComparing(Kind::rule));

  private record Kind(Severity severity, String rule) {}

  private static final class Count {
    long alerts;
    long tables;
    String lastTable = "";
  }

  /** One table's alerts must come together. */
  void add(Event event) {
    if (event.type() == EventType.ALERT_RAISED) {
      Alert alert = event.decode().data(Alert.class);
      Count count =
          counts.computeIfAbsent(new Kind(Severity.of(alert), alert.rule()), kind -> new Count());
      count.alerts++;
      count.tables += count.lastTable.equals(event.key()) ? 0 : 1;
      count.lastTable = event.key();
    }
  }

  /** On stderr, since stdout holds one event a line. */
  void print(Terminal terminal, int tables) {
    long all = counts.values().stream().mapToLong(count -> count.alerts).sum();
    terminal.note(
        "%s in the history of %s%s"
            .formatted(
                Text.count(all, "alert"), Text.count(tables, "table"), all == 0 ? "." : ":"));
    int width = counts.keySet().stream().mapToInt(kind -> kind.rule().length()).max().orElse(0);
    counts.forEach(
        (kind, count) ->
            terminal.note(
                "  %-8s  %s  %5s  in %s"
                    .formatted(
                        kind.severity().label(),
                        Strings.padEnd(kind.rule(), width, ' '),
                        Text.number(count.alerts),
                        Text.count(count.tables, "table"))));
  }
}
