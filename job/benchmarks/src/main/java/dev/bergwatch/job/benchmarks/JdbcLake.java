package dev.bergwatch.job.benchmarks;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The {@link Lake}'s tables in Iceberg's own JDBC catalog, which the job's role may only read. */
final class JdbcLake implements AutoCloseable {
  private static final String INSERT =
      """
      INSERT INTO iceberg_tables
        (catalog_name, iceberg_type, table_namespace, table_name, metadata_location)
      SELECT 'lake', 'TABLE', * FROM unnest(?, ?, ?)
      """;

  private final Lake lake;
  private final String uri;
  private final JdbcCatalog catalog;
  private final Connection connection;

  JdbcLake(Lake lake, Postgres postgres) throws SQLException {
    this.lake = lake;
    uri = postgres.uri();
    connection = postgres.connect();
    catalog = new JdbcCatalog(properties -> lake.io(), null, true);
    catalog.initialize(
        "lake",
        Map.of(
            "uri",
            uri,
            "warehouse",
            FolderIO.BUCKET,
            "jdbc.user",
            Postgres.OWNER,
            "jdbc.schema-version",
            "V1"));
    IntStream.range(0, Lake.NAMESPACES)
        .forEach(number -> catalog.createNamespace(Namespace.of(Lake.namespace(number))));
    try (PreparedStatement insert = connection.prepareStatement(INSERT);
        Statement statement = connection.createStatement()) {
      insert.setArray(1, column(Lake::namespace));
      insert.setArray(2, column(Lake::name));
      insert.setArray(3, column(lake::metadataFile));
      Bench.expect("rows", lake.size(), insert.executeUpdate());
      // Or the server would do it by itself, in the middle of a measurement.
      statement.execute("VACUUM ANALYZE");
      statement.execute("CREATE ROLE reader LOGIN");
      statement.execute("GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader");
    }
  }

  /** The job's {@code catalogs} section. */
  String settings() {
    return "catalogs: {lake: {type: jdbc, uri: '%s', warehouse: '%s', jdbc.user: reader}}"
        .formatted(uri, FolderIO.BUCKET);
  }

  Table open(int number) {
    return catalog.loadTable(TableIdentifier.of(Lake.namespace(number), Lake.name(number)));
  }

  boolean hasReader() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet sessions =
            statement.executeQuery("SELECT 1 FROM pg_stat_activity WHERE usename = 'reader'")) {
      return sessions.next();
    }
  }

  private Array column(IntFunction<String> value) throws SQLException {
    return connection.createArrayOf(
        "text", IntStream.range(0, lake.size()).mapToObj(value).toArray());
  }

  @Override
  public void close() throws SQLException {
    catalog.close();
    connection.close();
  }
}
