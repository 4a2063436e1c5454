package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.analysis.alerts.TestAlert;
import dev.bergwatch.analysis.alerts.Webhook;
import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.cli.options.ConfigOption;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.http.Poster;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "test-alert",
    description = "Send an alert that is marked as a test to the webhooks, and print each answer.",
    sortOptions = false,
    footer = {
      "  bergwatch test-alert --config bergwatch.yaml",
      "  bergwatch test-alert pager --config bergwatch.yaml --table lake.finance.payments",
      "",
      "It can page someone. Exits with 1 if a webhook did not accept it."
    })
final class TestAlertCommand extends Subcommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "WEBHOOK",
      description = "A webhook's name. Default: all of them.")
  private @Nullable String name;

  @Mixin private ConfigOption file;

  @Option(
      names = "--severity",
      paramLabel = "LEVEL",
      description = "info, warning or critical. Default: the highest that each webhook takes.")
  private @Nullable Severity severity;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Route it as an alert about this table, with the table's labels.")
  private @Nullable String table;

  @Option(names = "--json", description = "Print one JSON object, for scripts.")
  private boolean json;

  /** What became of the alert for one webhook. */
  record Item(String webhook, Outcome outcome, String severity, String answer) {}

  enum Outcome {
    ACCEPTED,
    SKIPPED,
    FAILED
  }

  @Override
  public Integer call() throws InterruptedException {
    Config config = Config.loadPart(file.path());
    List<Webhook> hooks = chosen(config.alerts().webhooks());
    TableName about = null;
    Map<String, String> labels = Map.of();
    if (table != null) {
      try (TableArgument argument = TableArgument.of(table, config)) {
        TableHead head = argument.open();
        about = head.name();
        labels =
            config.alerts().labels().of(config.masking().properties(head.metadata().properties()));
      }
    }
    List<Item> items = new ArrayList<>();
    for (Webhook hook : hooks) {
      items.add(send(hook, about, labels));
    }
    print(items);
    Set<Outcome> outcomes = items.stream().map(Item::outcome).collect(Collectors.toSet());
    return outcomes.contains(Outcome.ACCEPTED) && !outcomes.contains(Outcome.FAILED) ? 0 : 1;
  }

  private List<Webhook> chosen(List<Webhook> all) {
    if (all.isEmpty()) {
      throw CommandFailure.usage(
          file.path() + " has no webhook.", "Add one under alerts.webhooks.");
    }
    List<String> names = all.stream().map(hook -> hook.endpoint().name()).toList();
    if (name != null && !names.contains(name)) {
      throw CommandFailure.usage("No webhook is named " + name + ".", Spelling.advice(name, names));
    }
    return name == null ? all : List.of(all.get(names.indexOf(name)));
  }

  private Item send(Webhook hook, @Nullable TableName about, Map<String, String> labels)
      throws InterruptedException {
    Severity level =
        severity != null
            ? severity
            : hook.severities().stream().max(Comparator.naturalOrder()).orElse(Severity.INFO);
    Event alert = TestAlert.of(level, about, labels, Instant.now());
    String webhook = hook.endpoint().name();
    // A dead man's switch or a scheduler may act on whatever it gets, so it must be named.
    if (!hook.takesAlerts() && name == null) {
      return new Item(
          webhook,
          Outcome.SKIPPED,
          level.label(),
          "it takes no alerts; name it to send it this one");
    }
    if (hook.takesAlerts() && !hook.wants(alert.decode())) {
      return new Item(
          webhook, Outcome.SKIPPED, level.label(), "its severities or tables leave this alert out");
    }
    Poster.Answer answer =
        new Poster(hook.endpoint()).post(hook.format().body(alert.json(), Instant.now()));
    return new Item(
        webhook,
        answer.accepted() ? Outcome.ACCEPTED : Outcome.FAILED,
        level.label(),
        answer.words());
  }

  private void print(List<Item> items) {
    if (json) {
      new JsonList(terminal, "test-alert", Integer.MAX_VALUE).addAll(items).finish();
    } else {
      TextTable lines = new TextTable();
      items.forEach(
          item ->
              lines.row(
                  Values.name(item.outcome()), item.webhook(), item.severity(), item.answer()));
      lines.print(terminal);
    }
  }
}
