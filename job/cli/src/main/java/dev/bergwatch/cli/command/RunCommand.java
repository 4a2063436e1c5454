package dev.bergwatch.cli.command;

import dev.bergwatch.cli.local.LocalJob;
import dev.bergwatch.cli.options.ConfigOption;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.StopSignal;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.job.config.Config;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Run the Flink job in this process.",
      "It resumes from state-dir by itself, and saves its position on Ctrl-C or SIGTERM. Without a"
          + " kafka section, the files, alerts and maintenance feeds go to stdout, one event a line."
    },
    footer = {
      "  bergwatch run --config bergwatch.yaml",
      "  bergwatch run --config bergwatch.yaml --once >> events.jsonl"
    })
public final class RunCommand extends Subcommand implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  @Mixin private ConfigOption configOption;

  @Option(
      names = "--once",
      description =
          "Catch up, save the position and exit; with 1 if a table or catalog could not be read.")
  private boolean once;

  @Override
  public void run() {
    Config config = configOption.load();
    config.warnings().forEach(warning -> terminal.warn(warning.in(configOption.path())));
    try (StopSignal stop = StopSignal.listen();
        LocalJob job = LocalJob.start(config, terminal)) {
      stop.ifForced(1, "Stopped without saving the position");
      announce(config, job);
      if (once) {
        job.runOnce(stop.requested());
      } else {
        job.runUntil(stop.requested());
      }
      boolean complete = !once || List.of().equals(job.caughtUp().getNow(null));
      stop.ifForced(complete ? 0 : 1, "Stopped with the position saved");
      LOG.info("Stopped, with the position saved in {}", config.stateDir());
      if (once) {
        requireComplete(job.caughtUp().getNow(null));
      }
    }
  }

  /** A script must be able to tell a whole catch-up from a part of one. */
  private void requireComplete(@Nullable List<String> troubles) {
    if (troubles == null) {
      throw CommandFailure.failed(
          "interrupted", "Stopped before it had caught up.", "Run it again to go on from here.");
    }
    if (!troubles.isEmpty()) {
      troubles.forEach(terminal::warn);
      throw CommandFailure.failed(
          "incomplete",
          "Caught up, except for what could not be read.",
          "Once that is put right, the next run reports what it missed.");
    }
  }

  private static void announce(Config config, LocalJob job) {
    KafkaSettings kafka = config.kafka();
    LOG.info(
        "Watching {}, {}; events go to {}",
        String.join(", ", config.catalogs().keySet()),
        job.resumedFrom().map(saved -> "from " + saved).orElse("with no saved position"),
        kafka == null ? "stdout" : "Kafka at " + kafka.bootstrapServers());
    if (config.webUiPort() != null) {
      LOG.info("Flink's web UI is at {}", job.webUi());
    }
  }
}
