package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.alerts.JobStatus;
import dev.bergwatch.analysis.alerts.JobStatus.State;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.BrokerOptions;
import dev.bergwatch.cli.options.TopicReader;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.EventLine;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Say whether the job is alive, and which tables are failing or behind.",
    footer = {
      "  bergwatch status --config bergwatch.yaml",
      "  bergwatch status -b localhost:9092 --json",
      "",
      "Exits with 1 if a reader has missed two heartbeats; with --check, also if anything is failing."
    })
final class StatusCommand extends Subcommand implements Callable<Integer> {
  private static final Duration LONGEST_SEARCH = Duration.ofHours(1);

  @Mixin private BrokerOptions broker;

  @Option(names = "--json", description = "Print one JSON object, for scripts.")
  private boolean json;

  @Option(
      names = "--check",
      description = "Also exit with 1 if a catalog or a table is failing, for a probe.")
  private boolean check;

  /** A table or a catalog that needs attention. */
  record Item(String name, String state, @Nullable String cause) {}

  @Override
  public Integer call() {
    Config config = broker.config();
    KafkaSettings kafka = broker.kafka(config);
    Duration interval = config.watch().polling().heartbeatInterval();
    if (interval.isZero()) {
      throw CommandFailure.usage(
          "The job sends no heartbeats.", "Set watch.heartbeat-interval above 0.");
    }
    Duration recent = interval.multipliedBy(2).plus(JobStatus.delayOf(config.checkpointInterval()));
    Instant now = Instant.now();
    JobStatus status = new JobStatus(now, config.checkpointInterval());
    try (TopicReader reader = TopicReader.open(kafka, List.of(Topic.CHANGES))) {
      collect(reader, now.minus(recent), status);
      if (status.state() == State.SILENT) {
        collect(reader, now.minus(recent).minus(LONGEST_SEARCH), status);
      }
    }
    Instant last = status.lastHeartbeat().orElse(null);
    if (last == null) {
      throw CommandFailure.failed(
          "no_heartbeat",
          "No heartbeat in " + kafka.topics().nameOf(Topic.CHANGES) + " for over an hour.",
          "Check that the job is running.");
    }
    if (json) {
      printJson(status, last);
    } else {
      print(status, now.isAfter(last) ? Duration.between(last, now) : Duration.ZERO);
    }
    return status.state() == State.SILENT || (check && status.state() == State.DEGRADED) ? 1 : 0;
  }

  private void collect(TopicReader reader, Instant since, JobStatus status) {
    reader.read(
        since,
        false,
        batch -> {
          terminal.progress(() -> "Looking for heartbeats...");
          for (TopicReader.Sent sent : batch) {
            if (EventLine.typeOf(sent.json()).equals(EventType.HEARTBEAT.shortName())) {
              ChangeEvent.tryParse(sent.json())
                  .ifPresent(event -> status.add(event.data(Heartbeat.class), event.time()));
            }
          }
          return true;
        });
  }

  private void print(JobStatus status, Duration age) {
    State state = status.state();
    Style style =
        switch (state) {
          case RUNNING -> Style.GREEN;
          case DEGRADED -> Style.YELLOW;
          case SILENT -> Style.RED;
        };
    terminal.println(
        "%s: %s of %s alive, last heartbeat %s ago"
            .formatted(
                terminal.paint(style, Values.name(state)),
                status.readersAlive(),
                Text.count(status.readers(), "reader"),
                Text.duration(age)));
    terminal.println(
        "%s watched, %s failing, %s behind"
            .formatted(
                Text.count(status.sum(Heartbeat::tablesWatched), "table"),
                Text.number(status.sum(Heartbeat::tablesFailing)),
                Text.number(status.sum(Heartbeat::tablesBehind))));
    TextTable table = new TextTable();
    for (Item item : items(status)) {
      table.row(item.state().replace('_', ' '), item.name(), Objects.toString(item.cause(), ""));
    }
    table.print(terminal);
    if (unnamed(status) > 0) {
      terminal.note(
          "Heartbeats do not name "
              + Text.count(unnamed(status), "more table")
              + ". See: bergwatch tail --type table.failed --once");
    }
  }

  private void printJson(JobStatus status, Instant last) {
    new JsonList(terminal, "status", Integer.MAX_VALUE)
        .addAll(items(status))
        .skip(unnamed(status))
        .field("state", status.state())
        .field("last_heartbeat", EventJson.time(last.toEpochMilli()))
        .field("readers", status.readers())
        .field("readers_alive", status.readersAlive())
        .field("tables_watched", status.sum(Heartbeat::tablesWatched))
        .field("tables_failing", status.sum(Heartbeat::tablesFailing))
        .field("tables_behind", status.sum(Heartbeat::tablesBehind))
        .finish();
  }

  private static List<Item> items(JobStatus status) {
    List<Item> items = new ArrayList<>();
    status
        .all(Heartbeat::failingCatalogs)
        .forEach(each -> items.add(new Item(each.name(), "catalog_failing", each.cause())));
    status
        .all(Heartbeat::failing)
        .forEach(each -> items.add(new Item(each.name(), "failing", each.cause())));
    status.all(Heartbeat::behind).forEach(name -> items.add(new Item(name, "behind", null)));
    return items;
  }

  private static int unnamed(JobStatus status) {
    return status.sum(beat -> beat.tablesFailing() - beat.failing().size())
        + status.sum(beat -> beat.tablesBehind() - beat.behind().size());
  }
}
