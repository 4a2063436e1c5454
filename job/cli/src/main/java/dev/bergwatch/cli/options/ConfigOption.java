package dev.bergwatch.cli.options;

import dev.bergwatch.job.config.Config;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code --config} option of a command that needs the whole configuration. */
public final class ConfigOption {
  @Option(
      names = {"-c", "--config"},
      required = true,
      paramLabel = "FILE",
      description = "The configuration file.")
  private Path file;

  public Path path() {
    return file;
  }

  public Config load() {
    return Config.load(file);
  }
}
