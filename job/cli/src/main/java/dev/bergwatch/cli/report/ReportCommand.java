package dev.bergwatch.cli.report;

import dev.bergwatch.cli.inspect.ParquetAccess;
import dev.bergwatch.cli.options.SparkOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.connectors.parquet.ParquetFile;
import dev.bergwatch.connectors.parquet.UnreadableParquetException;
import dev.bergwatch.connectors.storage.Locations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = {
      "Write one HTML page on a table, or on a Parquet file.",
      "The page is self-contained, and loads nothing from the network."
    },
    footer = {
      "  bergwatch report warehouse/sales/orders -o orders.html",
      "  bergwatch report lake.sales.orders -c bergwatch.yaml",
      "  bergwatch report data/00001.parquet -o layout.html"
    })
public final class ReportCommand extends Subcommand implements Runnable {
  private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  @Mixin private TableArgument table;
  @Mixin private ParquetAccess access;
  @Mixin private SparkOptions spark;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to write the page; - is stdout. Default: report.html.")
  private Path output = Path.of("report.html");

  @Override
  public void run() {
    new OutputFile(output)
        .write(
            isParquet(table.text())
                ? parquet(table.text())
                : new TableReport(table.open(), table.config(), spark, terminal).build(),
            terminal);
  }

  private HtmlPage parquet(String path) {
    try (ParquetFile file = access.open(path, table.config())) {
      return ParquetReport.of(path, file.footer(), file.checkFooter());
    } catch (UnreadableParquetException e) {
      throw ParquetAccess.failure(path, e);
    }
  }

  /** Some engines give their files no extension, and a table may be called {@code parquet}. */
  private boolean isParquet(String text) {
    Optional<Path> local = Locations.local(text);
    if (access.given()) {
      return true;
    }
    if (local.filter(Files::isRegularFile).isPresent()) {
      try (InputStream in = Files.newInputStream(local.get())) {
        return text.endsWith(".parquet")
            || Arrays.equals(in.readNBytes(PARQUET_MAGIC.length), PARQUET_MAGIC);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return text.endsWith(".parquet")
        && text.contains("/")
        && local.filter(Files::isDirectory).isEmpty();
  }
}
