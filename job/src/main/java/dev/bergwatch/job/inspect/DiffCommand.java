package dev.bergwatch.job.inspect;

import dev.bergwatch.job.cli.CommandFailure;
import picocli.CommandLine.Command;

/** {@code bergwatch diff}. */
@Command(name = "diff", description = "Show the net change between two versions or times.")
public final class DiffCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage("This build has no diff command yet.", "Use a later build.");
  }
}
