package dev.bergwatch.cli.options;

import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.job.config.Config;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command that reads the topics finds them: by the job's file, or by an address alone. */
public final class BrokerOptions {
  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The job's configuration, for its kafka section.")
  private @Nullable Path file;

  @Option(
      names = {"-b", "--bootstrap-server"},
      paramLabel = "HOST:PORT",
      description = "A broker that needs no credentials and has the default topics.")
  private @Nullable String address;

  public Config config() {
    return file == null ? Config.parse("") : Config.loadPart(file);
  }

  public KafkaSettings kafka(Config config) {
    if ((file == null) == (address == null)) {
      throw CommandFailure.usage(
          "Say where Kafka is.", "Give either --config FILE or --bootstrap-server HOST:PORT.");
    }
    KafkaSettings kafka = address == null ? config.kafka() : KafkaSettings.of(address);
    if (kafka == null) {
      throw CommandFailure.usage(
          file + " has no kafka section, so its events go to stdout.",
          "Add one, or use --bootstrap-server.");
    }
    return kafka;
  }
}
