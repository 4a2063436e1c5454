package dev.bergwatch.cli.local;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.console.Console;
import dev.bergwatch.job.config.Config;
import java.time.InstantSource;

/** Starts the console of a configuration in this process. */
public final class LocalConsole {
  private LocalConsole() {}

  /** The configuration must have a {@code kafka} section. */
  public static Console start(Config config, InstantSource clock) {
    return Console.start(
        config.console(),
        new Console.Job(
            requireNonNull(config.kafka()),
            config.masking(),
            config.alerts().freshness().stream().map(limit -> limit.rule().name()).toList(),
            config.checkpointInterval(),
            config.stateDir()),
        clock);
  }
}
