package dev.bergwatch.cli.options;

import dev.bergwatch.analysis.maintenance.SparkSql;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.job.config.Config;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what Spark calls a table, for a command that prints statements. */
public final class SparkOptions {
  @Option(
      names = "--spark-catalog",
      paramLabel = "NAME",
      description = "Spark's name for the catalog, in the statements.")
  private @Nullable String sparkCatalog;

  @Option(
      names = "--spark-table",
      paramLabel = "NAME",
      description = "Spark's catalog.namespace.table for a table that is given by its path.")
  private @Nullable String sparkTable;

  public SparkSql sql(TableName name, Config config) {
    if (sparkTable != null) {
      List<String> parts = List.of(sparkTable.split("\\.", -1));
      if (sparkCatalog != null || parts.size() < 2 || parts.contains("")) {
        throw CommandFailure.usage(
            "--spark-table takes catalog.namespace.table, and no --spark-catalog beside it.",
            "For example: --spark-table prod.sales.orders.");
      }
      return new SparkSql(parts.get(0), parts.subList(1, parts.size()));
    }
    if (sparkCatalog != null && sparkCatalog.isBlank()) {
      throw CommandFailure.usage(
          "--spark-catalog is empty.", "Give the name, or leave the option out.");
    }
    return sparkCatalog == null
        ? SparkSql.of(name, config.maintenance())
        : new SparkSql(sparkCatalog, name.parts());
  }

  /** What to say beside statements in which the table's name is made up. */
  public Optional<String> caveat(TableName name, Config config) {
    return sparkTable == null && !config.catalogs().containsKey(name.catalog())
        ? Optional.of("A path does not tell the table's name in Spark. Give it with --spark-table.")
        : Optional.empty();
  }
}
