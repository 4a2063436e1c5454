package dev.bergwatch.cli.inspect;

import dev.bergwatch.cli.terminal.CommandFailure;
import picocli.CommandLine.Command;

/** {@code bergwatch inspect}. */
@Command(
    name = "inspect",
    description = "Look into a table's manifests, its files, or a Parquet file.",
    synopsisSubcommandLabel = "WHAT",
    subcommands = {ManifestsCommand.class, FilesCommand.class, ParquetCommand.class},
    footerHeading = "%nExamples, each one level further down:%n",
    footer = {
      "  bergwatch inspect manifests warehouse/sales/orders",
      "  bergwatch inspect files warehouse/sales/orders --manifest 4f2a…-m0.avro",
      "  bergwatch inspect parquet warehouse/sales/orders/data/00001.parquet"
    })
public final class InspectCommand implements Runnable {
  @Override
  public void run() {
    throw CommandFailure.usage(
        "Inspect what?", "Add manifests TABLE, files TABLE or parquet FILE.");
  }
}
