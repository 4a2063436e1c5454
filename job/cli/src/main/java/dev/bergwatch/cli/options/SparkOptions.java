package dev.bergwatch.cli.options;

import dev.bergwatch.analysis.maintenance.Dialects;
import dev.bergwatch.analysis.maintenance.Engine;
import dev.bergwatch.analysis.maintenance.MaintenanceSettings;
import dev.bergwatch.analysis.maintenance.SparkSql;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.job.config.Config;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of a command that prints statements: for which engines, and their names for a table.
 */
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

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      split = ",",
      description = "Give the statements of trino or athena too, or of spark alone.")
  private @Nullable List<Engine> engines;

  @Option(
      names = "--trino-catalog",
      paramLabel = "NAME",
      description =
          "Trino's name for the catalog. Without --engine, it asks for Trino's statements.")
  private @Nullable String trinoCatalog;

  public Dialects dialects(TableName name, Config config) {
    SparkSql spark = spark(name, config);
    MaintenanceSettings settings = config.maintenance();
    Set<Engine> chosen = new HashSet<>(engines == null ? settings.enginesOf(name.key()) : engines);
    if (trinoCatalog == null) {
      String usual = sparkTable == null ? name.catalog() : spark.catalog();
      return new Dialects(spark, chosen, settings.trinoCatalogOf(name.key(), usual));
    }
    requireName("--trino-catalog", trinoCatalog);
    if (engines == null) {
      chosen.add(Engine.TRINO);
    }
    return new Dialects(spark, chosen, trinoCatalog);
  }

  private SparkSql spark(TableName name, Config config) {
    if (sparkTable != null) {
      List<String> parts = List.of(sparkTable.split("\\.", -1));
      if (sparkCatalog != null || parts.size() < 2 || parts.contains("")) {
        throw CommandFailure.usage(
            "--spark-table takes catalog.namespace.table, and no --spark-catalog beside it.",
            "For example: --spark-table prod.sales.orders.");
      }
      return new SparkSql(parts.get(0), parts.subList(1, parts.size()));
    }
    requireName("--spark-catalog", sparkCatalog);
    return sparkCatalog == null
        ? SparkSql.of(name, config.maintenance())
        : new SparkSql(sparkCatalog, name.parts());
  }

  private static void requireName(String option, @Nullable String name) {
    if (name != null && name.isBlank()) {
      throw CommandFailure.usage(option + " is empty.", "Give the name, or leave the option out.");
    }
  }

  /** What to say beside statements in which the table's name is made up. */
  public Optional<String> caveat(TableName name, Config config) {
    return sparkTable == null && !config.catalogs().containsKey(name.catalog())
        ? Optional.of("A path does not tell the table's name in Spark. Give it with --spark-table.")
        : Optional.empty();
  }
}
