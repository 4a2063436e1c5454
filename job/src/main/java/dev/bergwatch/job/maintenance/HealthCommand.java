package dev.bergwatch.job.maintenance;

import dev.bergwatch.job.cli.CommandFailure;
import picocli.CommandLine.Command;

/** {@code bergwatch health}. */
@Command(name = "health", description = "Say what maintenance a table needs now.")
public final class HealthCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage("This build has no health command yet.", "Use a later build.");
  }
}
