package dev.bergwatch.cli.command;

import dev.bergwatch.cli.local.LocalConsole;
import dev.bergwatch.cli.options.ConfigOption;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.StopSignal;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.console.Console;
import dev.bergwatch.job.config.Config;
import java.time.InstantSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "console",
    description = {
      "Serve pages and an API on the whole lake, and on its history.",
      "It reads the job's topics into a database until Ctrl-C or SIGTERM. It changes no table, and"
          + " the job does not depend on it."
    },
    footer = "  bergwatch console --config bergwatch.yaml")
final class ConsoleCommand extends Subcommand implements Runnable {
  @Mixin private ConfigOption file;

  @Override
  public void run() {
    // It needs none of the catalogs' secrets.
    Config config = Config.loadPart(file.path());
    if (config.kafka() == null) {
      throw CommandFailure.usage(
          "The console reads the job's topics, and the configuration has no kafka section.",
          "Add one; without Kafka, bergwatch lake gives an overview.");
    }
    try (StopSignal stop = StopSignal.listen();
        Console console = LocalConsole.start(config, InstantSource.system())) {
      stop.ifForced(0, "Stopped; what was not stored will be read again");
      terminal.println("The console is at " + console.address());
      terminal.flush();
      stop.requested().join();
    }
  }
}
