package dev.bergwatch.console.store;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.bergwatch.analysis.settings.ConsoleSettings;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementCustomizers;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;

/** The connections to SQLite or PostgreSQL, whose schema is brought up to date as they open. */
public final class Database implements AutoCloseable {
  private static final int READERS = 4;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private static final Dialect SQLITE =
      new Dialect(
          Map.of("row_id", "INTEGER", "bytewise", "", "clustered", "WITHOUT ROWID"),
          // Pages then never wait for the writer. A power cut may undo the last transactions, but
          // with them their positions, so their events are read again.
          Map.of(
              "journal_mode", "WAL",
              "synchronous", "NORMAL",
              "busy_timeout", "30000",
              "journal_size_limit", "268435456"),
          // 256 MB: a batch's ids fall all over their index, and a spilled page is written twice.
          "PRAGMA cache_size = -262144");

  private static final Dialect POSTGRESQL =
      new Dialect(
          Map.of("row_id", "BIGINT", "bytewise", "COLLATE \"C\"", "clustered", ""),
          // A plan that was made while a table was small would scan it for ever after.
          Map.of(
              "reWriteBatchedInserts", "true",
              "options", "-c plan_cache_mode=force_custom_plan -c jit=off",
              "socketTimeout", "300",
              "ApplicationName", "bergwatch console"),
          null);

  private final HikariDataSource writerPool;
  private final HikariDataSource readerPool;
  private final Jdbi writer;
  private final Jdbi readers;

  private record Dialect(
      Map<String, String> placeholders, Map<String, String> driver, @Nullable String writerSetup) {}

  private Database(HikariDataSource writerPool, HikariDataSource readerPool) {
    this.writerPool = writerPool;
    this.readerPool = readerPool;
    this.writer = Jdbi.create(writerPool).setTemplateEngine(TemplateEngine.NOP);
    this.readers = Jdbi.create(readerPool).setTemplateEngine(TemplateEngine.NOP);
    // PostgreSQL's driver would otherwise hold a whole result, however large its events are.
    readers.addCustomizer(StatementCustomizers.fetchSize(32));
    readers.getConfig(SqlStatements.class).setQueryTimeout((int) LONGEST_WAIT.toSeconds());
  }

  /**
   * Opens the database of the settings, or SQLite in the folder if they name none.
   *
   * @throws SetupException if it cannot be reached, or is not this release's to use
   */
  public static Database open(ConsoleSettings settings, Path stateDir) {
    String url =
        settings.database() == null ? sqliteIn(stateDir) : Secrets.resolve(settings.database());
    Dialect dialect = url.startsWith("jdbc:sqlite:") ? SQLITE : POSTGRESQL;
    HikariDataSource readers = pool(url, settings, dialect, READERS, null);
    try {
      migrate(readers, dialect);
      return new Database(pool(url, settings, dialect, 1, dialect.writerSetup()), readers);
    } catch (RuntimeException e) {
      readers.close();
      throw e;
    }
  }

  /** Runs queries in one transaction. */
  public <T> T read(Function<Handle, T> queries) {
    return readers.inTransaction(queries::apply);
  }

  /** Runs a transaction, after any that another console has open. */
  <T> T write(Function<Handle, T> changes) {
    return writer.inTransaction(
        handle -> {
          handle.execute("UPDATE progress SET batch = batch");
          return changes.apply(handle);
        });
  }

  @Override
  public void close() {
    readerPool.close();
    writerPool.close();
  }

  private static String sqliteIn(Path stateDir) {
    try {
      return "jdbc:sqlite:" + Files.createDirectories(stateDir).resolve("console.db").toUri();
    } catch (IOException e) {
      throw new SetupException(
          "Cannot keep the console's database in %s: %s".formatted(stateDir, Failures.describe(e)),
          "Set state-dir to a folder that this user can write, or set console.database");
    }
  }

  private static HikariDataSource pool(
      String url, ConsoleSettings settings, Dialect dialect, int size, @Nullable String setup) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    Optional.ofNullable(settings.databaseUser())
        .map(Secrets::resolve)
        .ifPresent(config::setUsername);
    Optional.ofNullable(settings.databasePassword())
        .map(Secrets::resolve)
        .ifPresent(config::setPassword);
    config.setMaximumPoolSize(size);
    config.setConnectionInitSql(setup);
    config.setConnectionTimeout(LONGEST_WAIT.toMillis());
    dialect.driver().forEach(config::addDataSourceProperty);
    try {
      return new HikariDataSource(config);
    } catch (RuntimeException e) {
      throw new SetupException(
          "Cannot open the console's database: " + cause(e),
          "Check console.database, and that its server is up or its folder exists");
    }
  }

  private static void migrate(DataSource source, Dialect dialect) {
    try {
      Flyway.configure(Database.class.getClassLoader())
          .dataSource(source)
          .locations("classpath:dev/bergwatch/console/store")
          .placeholders(dialect.placeholders())
          // By default Flyway would let this release write to the schema of a later one.
          .ignoreMigrationPatterns(new String[0])
          .load()
          .migrate();
    } catch (FlywayValidateException e) {
      throw new SetupException(
          "The console's database was written by a later release, or by another program",
          "Use that release, or give console.database a database of its own");
    } catch (FlywayException e) {
      throw new SetupException(
          "Cannot prepare the console's database: "
              + (e.getErrorCode() == CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE
                  ? "it holds another program's tables"
                  : cause(e)),
          "Give console.database an empty database or schema in which its user may create tables");
    }
  }

  private static String cause(Throwable failure) {
    return Failures.describe(Throwables.getRootCause(failure)).replaceFirst("\\.$", "");
  }
}
