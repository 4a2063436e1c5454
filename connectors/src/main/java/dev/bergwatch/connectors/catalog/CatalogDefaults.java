package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.catalog.auth.SharedAwsCredentials;
import dev.bergwatch.connectors.catalog.auth.SharedTokenManager;
import dev.bergwatch.connectors.http.RestDeadline;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;

/** Catalog properties that a long-running reader needs and Iceberg does not set. Users' own win. */
final class CatalogDefaults {
  static final String FILE_IO = "org.apache.iceberg.io.ResolvingFileIO";

  private static final int CONNECT_SECONDS = 10;
  private static final int READ_SECONDS = 30;
  private static final String CONNECT_MS = Integer.toString(CONNECT_SECONDS * 1000);
  private static final String READ_MS = Integer.toString(READ_SECONDS * 1000);
  private static final String HADOOP_PREFIX = "hadoop.";

  /** Few retries down here: the caller backs off, and says that the table is failing. */
  static final Map<String, String> STORAGE =
      Map.of(
          "http-client.apache.connection-timeout-ms",
          CONNECT_MS,
          "http-client.apache.socket-timeout-ms",
          READ_MS,
          "http-client.apache.max-connections",
          "128",
          "http-client.urlconnection.connection-timeout-ms",
          CONNECT_MS,
          "http-client.urlconnection.socket-timeout-ms",
          READ_MS,
          "s3.retry.num-retries",
          "2",
          "s3.retry.min-wait-ms",
          "100",
          "s3.retry.max-wait-ms",
          "1000");

  private CatalogDefaults() {}

  /** The type in lower case, or empty for a {@code catalog-impl} that is not one of Iceberg's. */
  static String typeOf(Map<String, String> properties) {
    String impl = properties.get(CatalogProperties.CATALOG_IMPL);
    if (impl == null) {
      return properties
          .getOrDefault(CatalogUtil.ICEBERG_CATALOG_TYPE, "hive")
          .toLowerCase(Locale.ROOT);
    }
    return switch (impl) {
      case CatalogUtil.ICEBERG_CATALOG_REST -> "rest";
      case CatalogUtil.ICEBERG_CATALOG_HADOOP -> "hadoop";
      case CatalogUtil.ICEBERG_CATALOG_JDBC -> "jdbc";
      case CatalogUtil.ICEBERG_CATALOG_HIVE -> "hive";
      case CatalogUtil.ICEBERG_CATALOG_GLUE -> "glue";
      case CatalogUtil.ICEBERG_CATALOG_NESSIE -> "nessie";
      default -> "";
    };
  }

  static Map<String, String> applyTo(Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(STORAGE);
    String type = typeOf(given);
    switch (type) {
      case "rest" -> {
        properties.put(RestDeadline.CONNECT_TIMEOUT, CONNECT_MS);
        properties.put(RestDeadline.READ_TIMEOUT, READ_MS);
        properties.put("rest.client.max-retries", "1");
      }
      case "jdbc" -> properties.putAll(jdbc(given.getOrDefault(CatalogProperties.URI, "")));
      case "hive" -> {
        properties.put(HADOOP_PREFIX + "hive.metastore.client.socket.timeout", READ_SECONDS + "s");
        // A listing holds one connection for long, and Iceberg's pool has two.
        properties.put(CatalogProperties.CLIENT_POOL_SIZE, "8");
      }
      // Iceberg checks the names that it would create. Glue holds others, with hyphens for one.
      case "glue" -> properties.put("glue.skip-name-validation", "true");
      default -> {}
    }
    properties.putAll(given);
    if (type.equals("rest")) {
      // With "refs", the snapshots would come from a second request, and maybe a newer version.
      properties.put("snapshot-loading-mode", "all");
      properties.put("rest-table-cache.max-entries", "0");
      SharedTokenManager.install(properties);
    }
    // Both build a storage client for each changed table. Glue's own client would be given S3's
    // keys.
    if (type.equals("rest") || (type.equals("glue") && !given.containsKey("s3.access-key-id"))) {
      SharedAwsCredentials.install(properties);
    }
    // Both would write to the catalog's database.
    properties.put("jdbc.init-catalog-tables", "false");
    properties.remove("jdbc.schema-version");
    return properties;
  }

  /** Hadoop's settings, from properties that start with {@code hadoop.}. */
  static Configuration hadoop(Map<String, String> properties) {
    Configuration hadoop = new Configuration();
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(HADOOP_PREFIX)) {
            hadoop.set(key.substring(HADOOP_PREFIX.length()), value);
          }
        });
    return hadoop;
  }

  /** Each driver has its own words for a timeout. */
  private static Map<String, String> jdbc(String uri) {
    if (uri.startsWith("jdbc:postgresql:")) {
      return Map.of(
          "clients",
          "8",
          "jdbc.connectTimeout",
          "" + CONNECT_SECONDS,
          "jdbc.socketTimeout",
          "" + READ_SECONDS);
    }
    if (uri.startsWith("jdbc:mysql:") || uri.startsWith("jdbc:mariadb:")) {
      return Map.of(
          "clients", "8", "jdbc.connectTimeout", CONNECT_MS, "jdbc.socketTimeout", READ_MS);
    }
    // Read-only, or a mistyped path would create an empty database.
    return uri.startsWith("jdbc:sqlite:")
        ? Map.of("jdbc.open_mode", "1", "jdbc.busy_timeout", CONNECT_MS)
        : Map.of();
  }
}
