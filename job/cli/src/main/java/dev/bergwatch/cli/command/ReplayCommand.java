package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.alerts.AlertReplay;
import dev.bergwatch.analysis.lineage.TableLineage;
import dev.bergwatch.analysis.settings.Problem;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.MatchingTables;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.EventLine;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.ViewHead;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Replay;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.view.ViewReplay;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = "Print a table's or a view's retained history as events, one per line.",
    sortOptions = false,
    footer = {
      "  bergwatch replay warehouse/sales/orders",
      "  bergwatch replay s3://lake/sales/orders --start 2026-01-31 --files none",
      "  bergwatch replay lake.sales.orders --config bergwatch.yaml --alerts",
      "  bergwatch replay 'lake.*' --config bergwatch.yaml --alerts > /dev/null"
    })
final class ReplayCommand extends Subcommand implements Runnable {
  private static final int EVENTS_PER_PROGRESS = 1 << 10;

  private long events;
  private int tables;

  @Mixin private TableArgument table;

  @Option(
      names = "--start",
      paramLabel = "WHERE",
      description = "earliest (the default), latest, inventory, or a time.")
  private Start start = Start.EARLIEST;

  @Option(
      names = "--files",
      paramLabel = "DETAIL",
      description =
          "events, totals (partition events only) or none. Default: as configured, else events.")
  private @Nullable FileDetail files;

  @Option(names = "--resync", description = "Send an inventory after a rollback or lost files.")
  private boolean resync;

  @Option(
      names = "--alerts",
      description =
          "Print only the alerts that this history would have raised, and count them by rule. TABLE may then be a glob.")
  private boolean alerts;

  @Option(
      names = "--readiness",
      description =
          "Print only the ready and late partitions of this history, under the configuration's readiness.")
  private boolean readiness;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "cloudevents (the default), openlineage, or text for people.")
  private Format format = Format.CLOUDEVENTS;

  @Option(names = "--json", description = "Report an error as JSON too.")
  boolean json;

  private enum Format {
    CLOUDEVENTS,
    OPENLINEAGE,
    TEXT
  }

  @Override
  public void run() {
    if (readiness && (alerts || format == Format.OPENLINEAGE)) {
      throw CommandFailure.usage(
          "--readiness prints nothing but partitions.",
          "Leave out --alerts and --format openlineage.");
    }
    if (alerts && format == Format.OPENLINEAGE) {
      throw CommandFailure.usage(
          "Alerts have no OpenLineage form.", "Leave out --alerts or --format.");
    }
    Config config = table.config();
    if (alerts) {
      replayAlerts(config);
      return;
    }
    table.open(this::replay, this::replay);
  }

  private void replay(TableHead head) {
    TailSettings settings = settingsOf(head);
    if (readiness) {
      if (table.config().alerts().data().readinessOf(head.name().key()).isEmpty()) {
        throw CommandFailure.usage(
            "No entry of readiness matches " + head.name().key() + ".",
            "Add one, and name the file with --config.");
      }
      replayRules(historyOf(head), EventType.Route.READINESS, event -> print(event.json()));
    } else if (format == Format.OPENLINEAGE) {
      printLineage(historyOf(head));
    } else {
      play(head, settings, this::printUnlessInternal);
    }
  }

  private void replay(ViewHead view) {
    if (readiness) {
      throw CommandFailure.usage("A view has no partitions.", "Leave out --readiness.");
    } else if (format == Format.OPENLINEAGE) {
      printLineage(historyOf(view));
    } else {
      historyOf(view).accept(this::printUnlessInternal);
    }
  }

  private void printLineage(Consumer<Consumer<Event>> history) {
    Config config = table.config();
    new TableLineage(config.lineageCatalogs(), config.alerts().data(), true)
        .replay(history, run -> print(run.json()));
  }

  private void replayAlerts(Config config) {
    config.warnings().stream()
        .map(Problem::message)
        .filter(line -> line.startsWith("alerts."))
        .forEach(terminal::warn);
    AlertCounts counts = new AlertCounts();
    Consumer<Event> out = alert -> print(alert.json());
    Consumer<Consumer<Consumer<Event>>> replay =
        history -> {
          replayRules(history, EventType.Route.ALERT, out.andThen(counts::add));
          tables++;
        };
    Consumer<TableHead> ofTable = head -> replay.accept(historyOf(head));
    List<String> troubles = new ArrayList<>();
    if (table.isGlob()) {
      new MatchingTables(new Glob(table.text()), config).forEach(ofTable, troubles::add);
    } else {
      table.open(ofTable, view -> replay.accept(historyOf(view)));
    }
    troubles.forEach(terminal::warn);
    counts.print(terminal, tables);
    if (!troubles.isEmpty()) {
      throw CommandFailure.failed(
          "incomplete",
          "The counts leave out what could not be read.",
          "Put that right, or narrow the glob.");
    }
  }

  private void replayRules(
      Consumer<Consumer<Event>> history, EventType.Route wanted, Consumer<Event> out) {
    AlertReplay.run(
        table.config().alerts(),
        history,
        event -> {
          if (event.type().route() == wanted) {
            out.accept(event);
          }
        });
  }

  private TailSettings settingsOf(TableHead head) {
    TailSettings configured = table.config().watch().settingsOf(head.name().key());
    return configured
        .withStart(start)
        .withFiles(Objects.requireNonNullElse(files, configured.files()))
        .withResync(resync || configured.resync());
  }

  /** What the job's keyed operators see. */
  private Consumer<Consumer<Event>> historyOf(TableHead head) {
    TailSettings settings = settingsOf(head);
    TailSettings lean =
        settings.files() == FileDetail.EVENTS ? settings.withFiles(FileDetail.TOTALS) : settings;
    return feed ->
        play(
            head,
            lean,
            event -> {
              // A replay makes its own polls.
              if (!event.type().fileLevel() && event.type() != EventType.TABLE_CURRENT) {
                feed.accept(event);
              }
            });
  }

  private Consumer<Consumer<Event>> historyOf(ViewHead view) {
    return feed -> {
      try (ViewReplay replay = new ViewReplay(table.config().viewSource())) {
        replay.run(view, start, feed);
      }
    };
  }

  private void play(TableHead head, TailSettings settings, Consumer<Event> consumer) {
    Replay.run(
        head,
        settings,
        event -> {
          consumer.accept(event);
          if (++events % EVENTS_PER_PROGRESS == 0) {
            terminal.progress(() -> "Replayed " + Text.count(events, "event") + "...");
          }
        });
  }

  private void printUnlessInternal(Event event) {
    if (!event.type().internal()) {
      print(event.json());
    }
  }

  private void print(byte[] event) {
    if (format == Format.TEXT) {
      terminal.println(EventLine.render(terminal, event));
    } else {
      terminal.printJson(event);
    }
  }
}
