package dev.bergwatch.job.demo;

import dev.bergwatch.job.cli.CommandFailure;
import picocli.CommandLine.Command;

/** {@code bergwatch demo}. */
@Command(name = "demo", description = "Run the whole system, with nothing installed.")
public final class DemoCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage("This build has no demo command yet.", "Use a later build.");
  }
}
