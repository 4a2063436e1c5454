package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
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

/** {@code bergwatch inspect parquet}. */
@Command(
    name = "parquet",
    description =
        "Show a Parquet file's structure. Only the footer is read, unless you ask for more.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  bergwatch inspect parquet orders.parquet",
      "  bergwatch inspect parquet orders.parquet --column status --pages",
      "  bergwatch inspect parquet orders.parquet --column status --page 1",
      "  bergwatch inspect parquet s3://lake/a.parquet -c bergwatch.yaml --validate"
    })
final class ParquetCommand implements Callable<Integer> {
  private final Terminal terminal;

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

  ParquetCommand(Terminal terminal) {
    this.terminal = terminal;
  }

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
    try (ParquetAccess storage = access;
        ParquetFile file = storage.open(path, config)) {
      return show(file, ChunkSelection.of(file.footer(), columns, rowGroup));
    } catch (UnreadableParquetException e) {
      if (!validate || !e.provesDamage()) {
        throw ParquetAccess.failure(path, e);
      }
      return report(
          List.of(e.finding()),
          options.json()
              ? new JsonList(terminal, FooterView.SCHEMA_NAME, 0).field("summary", null)
              : null);
    }
  }

  private int show(ParquetFile file, ChunkSelection selection) {
    FooterView footer = new FooterView(terminal, options, path, file.footer());
    if (page != null) {
      new PageView(terminal, options, path, file).page(selection, page, raw);
    } else if (pages) {
      new PageView(terminal, options, path, file).headers(selection);
    } else if (validate) {
      List<ParquetFault> findings =
          file.validate(
              selection.chunks(),
              chunk ->
                  terminal.progress(
                      () ->
                          "Checking row group %d, column %s"
                              .formatted(chunk.rowGroup(), chunk.column())));
      return report(findings, options.json() ? footer.json(selection) : null);
    } else if (options.json()) {
      footer.json(selection).finish();
    } else {
      footer.print(selection);
    }
    return 0;
  }

  private int report(List<ParquetFault> findings, @Nullable JsonList json) {
    if (json != null) {
      json.field("valid", findings.isEmpty()).field("findings", findings).finish();
    } else {
      new ItemPrinter<ParquetFault>(
              terminal,
              options,
              FooterView.SCHEMA_NAME,
              new TextTable("FINDING", "GROUP", "COLUMN", "DETAIL").alignRight("GROUP"),
              (table, finding) ->
                  table.row(
                      new TextTable.Cell(Style.RED, finding.code()),
                      finding.rowGroup(),
                      finding.column(),
                      finding.message()))
          .addAll(findings)
          .finish(
              List.of(
                  findings.isEmpty()
                      ? "No structural faults in " + path + "."
                      : Text.count(findings.size(), "finding") + " in " + path + "."));
    }
    return findings.isEmpty() ? 0 : 1;
  }
}
