package dev.bergwatch.connectors.storage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.exceptions.RESTException;

/** Knows which jar a class that failed to load would have come from. */
final class MissingJars {
  private static final String WHERE =
      " to plugins/ (or the folder that BERGWATCH_PLUGINS names), or to the job's class path on a cluster;"
          + " see docs/catalogs.md";

  /** A fragment of an error's text, and the jars that cure it. The first match wins. */
  private static final List<Map.Entry<String, String>> JARS =
      List.of(
          Map.entry("services.glue", "software.amazon.awssdk:glue"),
          Map.entry("services.dynamodb", "software.amazon.awssdk:dynamodb"),
          Map.entry("services.lakeformation", "software.amazon.awssdk:lakeformation"),
          Map.entry(
              "iceberg.hive",
              "org.apache.iceberg:iceberg-hive-metastore and a Hive metastore client"),
          Map.entry("hadoop.hive", "a Hive metastore client (org.apache.hive:hive-metastore)"),
          Map.entry("nessie", "org.apache.iceberg:iceberg-nessie and its dependencies"),
          Map.entry(
              "bigquery",
              "org.apache.iceberg:iceberg-bigquery, iceberg-gcp and iceberg-gcp-bundle"),
          Map.entry("iceberg.gcp", "org.apache.iceberg:iceberg-gcp and iceberg-gcp-bundle"),
          Map.entry("com.google.cloud", "org.apache.iceberg:iceberg-gcp-bundle"),
          Map.entry("scheme \"gs\"", "org.apache.iceberg:iceberg-gcp and iceberg-gcp-bundle"),
          Map.entry("thrift", "org.apache.thrift:libthrift, for the Hive metastore client"),
          Map.entry("azure", "org.apache.iceberg:iceberg-azure and the Azure SDK"),
          Map.entry("fs.s3a", "org.apache.hadoop:hadoop-aws and the rest of the hadoop-aws set"),
          Map.entry("transfer.s3", "software.amazon.awssdk:s3-transfer-manager"),
          Map.entry(
              "analyticsaccelerator",
              "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3"),
          Map.entry("No suitable driver", "the database's JDBC driver"));

  private MissingJars() {}

  static Optional<SetupException> explain(List<Throwable> chain) {
    for (Throwable link : chain) {
      String text = String.valueOf(link.getMessage()).replace('/', '.');
      if (isAboutLoading(link, text)) {
        String jars =
            JARS.stream()
                .filter(jar -> text.contains(jar.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("the jar that holds it");
        return Optional.of(
            new SetupException(
                "A library is missing (" + link.getMessage() + ")", "Add " + jars + WHERE));
      }
    }
    return Optional.empty();
  }

  private static boolean isAboutLoading(Throwable link, String text) {
    // A class whose initializer failed is there, and what a catalog's server lacks is not ours.
    if (text.contains("Could not initialize class") || link instanceof RESTException) {
      return false;
    }
    return link instanceof ClassNotFoundException
        || link instanceof NoClassDefFoundError
        || text.contains("ClassNotFoundException")
        || text.contains("NoClassDefFoundError")
        || text.startsWith("No suitable driver")
        || text.startsWith("No FileSystem for scheme");
  }
}
