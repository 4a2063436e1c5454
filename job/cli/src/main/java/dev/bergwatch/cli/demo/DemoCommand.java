package dev.bergwatch.cli.demo;

import dev.bergwatch.cli.terminal.StopSignal;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.connectors.storage.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = {
      "Run the whole system, with nothing installed.",
      "Starts a Kafka broker, a catalog, the Flink job and the console in this process, plays a short story of"
          + " commits, and shows the events that it reads back from Kafka."
    },
    footer = {"  bergwatch demo", "  bergwatch demo --duration 30s"})
public final class DemoCommand extends Subcommand implements Runnable {

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "End this long after everything has started. Default: at Ctrl-C.")
  private @Nullable Duration duration;

  @Override
  public void run() {
    try (StopSignal signal = StopSignal.listen()) {
      Path folder = temporaryFolder();
      try {
        terminal.note("Starting Kafka, a catalog, the Flink job and the console...");
        new Demo(terminal, folder, signal.requested()).run(duration);
      } finally {
        FileUtils.deleteDirectoryQuietly(folder.toFile());
      }
      terminal.note("The demo has ended, and its files are deleted.");
    }
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("bergwatch-demo-");
    } catch (IOException e) {
      throw new SetupException(
          "Cannot create a folder in " + System.getProperty("java.io.tmpdir"),
          "Name another, as in JAVA_OPTS=-Djava.io.tmpdir=DIR",
          e);
    }
  }
}
