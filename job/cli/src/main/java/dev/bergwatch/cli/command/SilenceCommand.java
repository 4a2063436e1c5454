package dev.bergwatch.cli.command;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.JobOptions;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.model.event.CommandCompleted;
import dev.bergwatch.model.event.Silence;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "silence",
    description = {
      "Keep some tables' alerts from the webhooks for a time.",
      "They still go to the alerts topic. A standing one is delivered when the silence ends."
    },
    customSynopsis = {
      "bergwatch silence GLOB --for=DURATION --reason=TEXT [--rule=NAME] -c=FILE",
      "       bergwatch silence (--list | --end=ID) -c=FILE"
    },
    sortOptions = false,
    footer = {
      "  bergwatch silence 'lake.sales.*' --for 1h --reason backfill -c bergwatch.yaml",
      "  bergwatch silence --list -c bergwatch.yaml",
      "  bergwatch silence --end 5f0c1f6e0d5a4b0e9a3b7c2d8e4f6a10 -c bergwatch.yaml"
    })
final class SilenceCommand extends Subcommand implements Runnable {
  @Parameters(
      paramLabel = "GLOB",
      arity = "0..1",
      description = "The tables, as a glob over catalog.namespace.table.")
  private @Nullable String tables;

  @Option(names = "--for", paramLabel = "DURATION", description = "How long, such as 1h.")
  private @Nullable Duration duration;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever wonders.")
  private @Nullable String reason;

  @Option(names = "--rule", paramLabel = "NAME", description = "Only this rule. Default: all.")
  private @Nullable String rule;

  @Option(names = "--list", description = "List the silences in force.")
  private boolean list;

  @Option(names = "--end", paramLabel = "ID", description = "End this silence now.")
  private @Nullable String endedId;

  @Mixin private JobOptions job;

  @Option(names = "--json", description = "Print the job's answer, or the list, as JSON.")
  private boolean json;

  @Override
  public void run() {
    boolean begins = Stream.of(tables, duration, reason, rule).anyMatch(Objects::nonNull);
    if (Stream.of(begins, list, endedId != null).filter(given -> given).count() != 1) {
      throw CommandFailure.usage(
          "Say what to do.", "Give one of: GLOB with --for and --reason, --list, or --end ID.");
    }
    if (list) {
      list();
    } else if (endedId != null) {
      String id = endedId.strip();
      print(job.ask(sender -> sender.unsilence(id)), "");
    } else {
      begin(tables, duration, reason);
    }
  }

  private void begin(@Nullable String glob, @Nullable Duration time, @Nullable String why) {
    if (glob == null || time == null || why == null || why.isBlank()) {
      throw CommandFailure.usage(
          "A silence needs GLOB, --for and --reason.",
          "As in: bergwatch silence 'lake.sales.*' --for 1h --reason backfill.");
    }
    if (time.isZero()) {
      throw CommandFailure.usage("--for cannot be zero.", "To end a silence, use --end ID.");
    }
    CommandCompleted answer = job.ask(sender -> sender.silence(glob, rule, why, time));
    print(answer, " Its id is " + answer.commandId());
  }

  private void print(CommandCompleted answer, String more) {
    terminal.println(json ? JsonList.encode(answer) : Text.safe(answer.detail() + more));
  }

  private void list() {
    List<Silence> silences = requireNonNull(job.ask(sender -> sender.listSilences()).silences());
    if (json) {
      new JsonList(terminal, "silence", Integer.MAX_VALUE).addAll(silences).finish();
    } else if (silences.isEmpty()) {
      terminal.println("No silence is in force.");
    } else {
      TextTable table = new TextTable();
      for (Silence silence : silences) {
        table
            .newRow()
            .left("ID", silence.id())
            .left("TABLES", silence.tables())
            .left("RULE", Objects.requireNonNullElse(silence.rule(), "all"))
            .left("ENDS", Text.time(silence.endMs()))
            .left("BY", silence.createdBy())
            .left("REASON", silence.reason());
      }
      table.print(terminal);
    }
  }
}
