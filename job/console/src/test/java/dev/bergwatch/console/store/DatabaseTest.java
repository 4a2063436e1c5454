package dev.bergwatch.console.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.analysis.settings.ConsoleSettings;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.console.TableEvents;
import dev.bergwatch.console.TestConsole;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @TempDir Path folder;

  /** The file was written by the release with schema 1, and is never written again. */
  @Test
  void opensWhatSchemaOneStoredAndGoesOn() throws IOException {
    thaw("console-1.db.gz");
    try (TestConsole console = new TestConsole(folder, "")) {
      TableEvents orders = new TableEvents("db.orders");
      console.send(orders.created(), new TableEvents("db.new").created());

      assertThat(console.store.progress().positions())
          .containsExactly(new Position("bergwatch.changes", 0, "id", 7));
      assertThat(console.all("tables", "/table")).containsExactly("lake.db.new", "lake.db.sales");
      assertThat(console.all("changes?table=lake.db.orders", "/id")).hasSize(5);
      assertThat(console.all("changes?actor=ann&property=owner", "/data/new"))
          .containsExactly("crm");
      assertThat(console.page("/tables/lake.db.sales"))
          .contains(
              "Bytes over time: 2.0 KiB now",
              "policy says so",
              "CALL lake.system",
              "spark:nightly");
      assertThat(console.api("status").at("/job/tables_watched").asInt()).isEqualTo(1);
    }
  }

  @Test
  void opensTheViewsThatSchemaThreeStored() throws IOException {
    thaw("console-3.db.gz");

    try (TestConsole console = new TestConsole(folder, "")) {
      assertThat(console.all("tables?show=views", "/table"))
          .containsExactly("lake.db.daily", "lake.db.top");
      assertThat(console.page("/tables/lake.db.daily"))
          .contains("FROM Orders", "href=\"/tables/lake.db.top?");
    }
  }

  @Test
  void theDatabaseOfALaterReleaseIsLeftAlone() {
    ConsoleSettings settings = TestConsole.settings(TestConsole.newDatabase());
    try (Database database = Database.open(settings, folder)) {
      database.write(
          handle ->
              handle.execute(
                  """
                  INSERT INTO flyway_schema_history
                    (installed_rank, version, description, type, script, installed_by, execution_time, success)
                  VALUES (1000, '1000', 'later', 'SQL', 'V1000__later.sql', 'someone', 0, TRUE)"""));
    }

    assertThatThrownBy(() -> Database.open(settings, folder))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("a later release");
  }

  @Test
  void anotherProgramsDatabaseIsLeftAlone() {
    String catalog = "jdbc:sqlite:" + folder.resolve("catalog.db");
    Jdbi.create(catalog)
        .useHandle(handle -> handle.execute("CREATE TABLE iceberg_tables (name TEXT)"));

    assertThatThrownBy(() -> Database.open(TestConsole.settings("database: " + catalog), folder))
        .hasMessageContaining("it holds another program's tables");
  }

  @Test
  void aDatabaseThatCannotBeReachedGivesOneLineWithoutItsPassword() {
    String away =
        "database: jdbc:postgresql://127.0.0.1:%d/console?user=me&password=hunter2"
            .formatted(Ports.free());

    assertThatThrownBy(() -> Database.open(TestConsole.settings(away), folder))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("refused")
        .message()
        .hasLineCount(1)
        .doesNotContain("hunter2");
  }

  private void thaw(String file) throws IOException {
    try (InputStream frozen = new GZIPInputStream(getClass().getResourceAsStream(file))) {
      Files.copy(frozen, folder.resolve("console.db"));
    }
  }
}
