package dev.bergwatch.connectors.detect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.common.DynFields;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;

/** Reads every pointer of a JDBC catalog in one query, whose rows are streamed. */
final class JdbcSweeper implements Sweeper {
  private static final int ROWS_PER_FETCH = 5000;

  /** With more prefixes than this, the query asks for every namespace. */
  private static final int MAX_PREFIXES = 100;

  private final DynFields.UnboundField<JdbcClientPool> pool =
      DynFields.builder().hiddenImpl(JdbcCatalog.class, "connections").build();
  private final DynFields.UnboundField<Enum<?>> schemaVersion =
      DynFields.builder().hiddenImpl(JdbcCatalog.class, "schemaVersion").build();

  @Override
  public Sweep sweep(Catalog catalog, Pass pass) {
    try {
      pool.get(catalog)
          .run(
              connection -> {
                stream(connection, catalog, pass);
                return true;
              });
    } catch (SQLException e) {
      throw new UncheckedSQLException(e, "Cannot read the pointers of catalog %s", pass.catalog());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The sweep was interrupted");
    }
    return pass.finish(true);
  }

  /** Outside a transaction, PostgreSQL's driver ignores the fetch size and holds every row. */
  private void stream(Connection connection, Catalog catalog, Pass pass) throws SQLException {
    String driver = connection.getMetaData().getDriverName();
    if (!driver.startsWith("PostgreSQL") || !connection.getAutoCommit()) {
      // MySQL's own driver streams for this one size alone.
      int fetchSize = driver.startsWith("MySQL") ? Integer.MIN_VALUE : ROWS_PER_FETCH;
      query(connection, fetchSize, catalog, pass);
      return;
    }
    boolean readOnly = connection.isReadOnly();
    connection.setAutoCommit(false);
    try {
      connection.setReadOnly(true);
      query(connection, ROWS_PER_FETCH, catalog, pass);
    } finally {
      // Polls use this connection next.
      connection.rollback();
      connection.setReadOnly(readOnly);
      connection.setAutoCommit(true);
    }
  }

  private void query(Connection connection, int fetchSize, Catalog catalog, Pass pass)
      throws SQLException {
    List<String> patterns = namespacePatterns(pass);
    String sql =
        "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables"
            + " WHERE catalog_name = ?";
    if (!schemaVersion.get(catalog).name().equals("V0")) {
      sql += " AND (iceberg_type = 'TABLE' OR iceberg_type IS NULL)";
    }
    if (!patterns.isEmpty()) {
      List<String> tests = Collections.nCopies(patterns.size(), "table_namespace LIKE ?");
      sql += " AND (" + String.join(" OR ", tests) + ")";
    }
    pass.countRequest();
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      query.setFetchSize(fetchSize);
      query.setString(1, catalog.name());
      for (int i = 0; i < patterns.size(); i++) {
        query.setString(i + 2, patterns.get(i));
      }
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          String namespace = rows.getString(1).replace('.', Pointers.SEPARATOR);
          pass.see(namespace + Pointers.SEPARATOR + rows.getString(2), rows.getString(3));
        }
      }
    }
  }

  /** They may match too much, but never too little: some databases escape with a backslash. */
  private static List<String> namespacePatterns(Pass pass) {
    List<String> patterns =
        TopLevel.of(pass.catalog(), pass.filter()).stream()
            .map(level -> level.start().replace('\\', '_') + "%")
            .distinct()
            .toList();
    return patterns.contains("%") || patterns.size() > MAX_PREFIXES ? List.of() : patterns;
  }
}
