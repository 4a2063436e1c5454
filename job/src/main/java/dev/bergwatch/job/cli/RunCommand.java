package dev.bergwatch.job.cli;

import picocli.CommandLine.Command;

/** {@code bergwatch run}. */
@Command(name = "run", description = "Run the Flink job in this process.")
public final class RunCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage("This build has no run command yet.", "Use a later build.");
  }
}
