package dev.bergwatch.job.report;

import dev.bergwatch.job.cli.CommandFailure;
import picocli.CommandLine.Command;

/** {@code bergwatch report}. */
@Command(name = "report", description = "Write one HTML page about a table or a Parquet file.")
public final class ReportCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage("This build has no report command yet.", "Use a later build.");
  }
}
