package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.ParquetFault;
import dev.bergwatch.connectors.parquet.ParquetFile;
import dev.bergwatch.connectors.parquet.UnreadableParquetException;
import dev.bergwatch.job.config.Config;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "parquet",
    description =
        "Show a Parquet file's structure. Only the footer is read, unless you ask for more.",
    footer = {
      "  bergwatch inspect parquet orders.parquet",
      "  bergwatch inspect parquet orders.parquet --column status --pages",
      "  bergwatch inspect parquet orders.parquet --column status --page 1",
      "  bergwatch inspect parquet s3://lake/a.parquet -c bergwatch.yaml --validate"
    })
final class ParquetCommand extends Subcommand implements Callable<Integer> {

  @Parameters(index = "0", paramLabel = "FILE", description = "A Parquet file's path or URI.")
  private String path;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The configuration, for its catalogs and its masking.")
  private @Nullable Path configFile;

  @Mixin private ParquetAccess access;
  @Mixin private ListOptions options;

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description = "Only this column, or those in this group. May be repeated.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--row-group",
      paramLabel = "N",
      description = "Only this row group, counted from 0.")
  private @Nullable Integer rowGroup;

  @Option(names = "--pages", description = "List page headers.")
  private boolean pages;

  @Option(
      names = "--page",
      paramLabel = "N",
      description = "Decode the values and levels of one page, numbered as --pages lists it.")
  private @Nullable Integer page;

  @Option(names = "--raw", description = "With --page: show its bytes instead.")
  private boolean raw;

  @Option(
      names = "--validate",
      description = "Look for structural faults, in the pages too. Exits with 1 if there are any.")
  private boolean validate;

  @Override
  public Integer call() {
    if (raw && page == null) {
      throw CommandFailure.usage("--raw shows the bytes of one page.", "Add --page N.");
    }
    if (validate && (pages || page != null)) {
      throw CommandFailure.usage(
          "--validate does not list pages.", "Run it without --pages and --page.");
    }
    Config config = configFile == null ? Config.parse("") : Config.loadPart(configFile);
    try (ParquetFile file = access.open(path, config)) {
      return show(file, ChunkSelection.of(file.footer(), columns, rowGroup));
    } catch (UnreadableParquetException e) {
      if (!validate || !e.provesDamage()) {
        throw ParquetAccess.failure(path, e);
      }
      return report(
          List.of(e.fault()),
          options.json()
              ? new JsonList(terminal, FooterView.SCHEMA_NAME, 0).field("summary", null)
              : null);
    }
  }

  private int show(ParquetFile file, ChunkSelection selection) {
    FooterView footer = new FooterView(terminal, options, path, file.footer());
    if (page != null) {
      new PageView(terminal, options, footer, file).page(selection, page, raw);
    } else if (pages) {
      new PageView(terminal, options, footer, file).headers(selection);
    } else if (validate) {
      List<ParquetFault> faults = file.validate(selection.chunks(), this::showProgress);
      return report(faults, options.json() ? footer.json(selection) : null);
    } else if (options.json()) {
      footer.json(selection).finish();
    } else {
      footer.print(selection);
    }
    return 0;
  }

  private int report(List<ParquetFault> faults, @Nullable JsonList json) {
    if (json != null) {
      json.field("valid", faults.isEmpty()).field("findings", faults).finish();
    } else {
      String found =
          faults.isEmpty() ? "No structural faults" : Text.count(faults.size(), "finding");
      new ItemPrinter<ParquetFault>(terminal, options, FooterView.SCHEMA_NAME, ParquetCommand::row)
          .addAll(faults)
          .finish(found + " in " + path + ".");
    }
    return faults.isEmpty() ? 0 : 1;
  }

  private void showProgress(Chunk chunk) {
    terminal.progress(
        () -> "Checking row group %d, column %s".formatted(chunk.rowGroup(), chunk.column()));
  }

  private static void row(TextTable table, ParquetFault fault) {
    table
        .newRow()
        .left("FINDING", Style.RED.of(fault.code()))
        .right("GROUP", fault.rowGroup())
        .left("COLUMN", fault.column())
        .left("DETAIL", fault.message());
  }
}
