package dev.bergwatch.job.inspect;

import dev.bergwatch.job.cli.CommandFailure;
import picocli.CommandLine.Command;

/** {@code bergwatch history}. */
@Command(
    name = "history",
    description = "List a table's metadata versions and what changed in each.")
public final class HistoryCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage("This build has no history command yet.", "Use a later build.");
  }
}
