package dev.bergwatch.job.inspect;

import dev.bergwatch.job.cli.CommandFailure;
import picocli.CommandLine.Command;

/** {@code bergwatch inspect}. */
@Command(
    name = "inspect",
    description = "Look into a table's manifests, its files, or a Parquet file.")
public final class InspectCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage("This build has no inspect command yet.", "Use a later build.");
  }
}
