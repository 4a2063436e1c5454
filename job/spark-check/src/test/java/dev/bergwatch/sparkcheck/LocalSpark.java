package dev.bergwatch.sparkcheck;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark on one thread and on loopback, with Iceberg's extensions. */
final class LocalSpark {
  private LocalSpark() {}

  static SparkSession.Builder builder(Path folder) {
    return SparkSession.builder()
        .master("local[1]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.codegen.wholeStage", false)
        .config("spark.sql.warehouse.dir", folder.resolve("unused").toString())
        .config(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
  }

  /** With the catalog {@code lake}, which has views. */
  static SparkSession withJdbcCatalog(Path folder) {
    return builder(folder)
        .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.lake.type", "jdbc")
        .config("spark.sql.catalog.lake.uri", jdbcUri(folder))
        .config("spark.sql.catalog.lake.jdbc.schema-version", "V1")
        .config("spark.sql.catalog.lake.warehouse", folder.resolve("warehouse").toString())
        .getOrCreate();
  }

  /** The same catalog, for bergwatch. */
  static String jdbcCatalogYaml(Path folder) {
    return "catalogs:\n  lake: {type: jdbc, uri: \"%s\", warehouse: \"%s\"}\n"
        .formatted(jdbcUri(folder), folder.resolve("warehouse"));
  }

  private static String jdbcUri(Path folder) {
    return "jdbc:sqlite:" + folder.resolve("catalog.db") + "?busy_timeout=30000";
  }
}
