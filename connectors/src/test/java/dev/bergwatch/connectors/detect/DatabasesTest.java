package dev.bergwatch.connectors.detect;

import static dev.bergwatch.connectors.detect.Sweeping.pointers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DatabasesTest {
  private static final String TOP = "the top level";

  private final Pointers known =
      new Pointers("lake", new TableFilter(Glob.all(List.of("lake.a.*", "lake.b*")), List.of()));
  private final List<String> read = new ArrayList<>();

  @Test
  void readsOnlyTheIcebergTablesOfWantedDatabases() {
    assertThat(sweep("1")).isEqualTo(Map.of("a.t", "1", "b.t", "1"));
    assertThat(read).containsExactly("a", "b");
  }

  @Test
  void theTablesOfAFailingDatabaseAreGoneUntilItIsBack() {
    sweep("1");
    assertThat(sweep("2", "a")).isEqualTo(Map.of("a.t", Sweeping.GONE, "b.t", "2"));
    assertThat(sweep("2")).isEqualTo(Map.of("a.t", "2"));
  }

  @Test
  void readsWhatIncludeSpellsOutIfTheTopLevelIsRefused() {
    assertThat(sweep("1", TOP)).isEqualTo(Map.of("a.t", "1"));
  }

  @Test
  void remembersNothingOfASweepThatReadNoDatabaseToItsEnd() {
    sweep("1");
    assertThatThrownBy(() -> sweep("2", "a", "b")).hasMessage("a is refused");
    assertThatThrownBy(() -> sweep("2", TOP, "a")).hasMessage(TOP + " is refused");
    assertThat(sweep("2")).isEqualTo(Map.of("a.t", "2", "b.t", "2"));
  }

  /** With several refusals, a database shows a new table before it fails. */
  private Map<String, String> sweep(String pointer, String... refused) {
    Pass pass = new Pass(known, false, Set.of());
    Map<String, String> iceberg = Map.of("table_type", "iceberg", "metadata_location", pointer);
    return pointers(
        Databases.sweep(
            pass,
            () -> {
              refuse(TOP, refused);
              return List.of("a", "b", "c");
            },
            database -> {
              read.add(database);
              if (refused.length > 1) {
                Databases.see(pass, database, "early", iceberg);
              }
              refuse(database, refused);
              Databases.see(pass, database, "t", iceberg);
              Databases.see(pass, database, "csv", null);
              Databases.see(
                  pass,
                  database,
                  "view",
                  Map.of("table_type", "ICEBERG-VIEW", "metadata_location", pointer));
            }));
  }

  private static void refuse(String level, String... refused) {
    if (List.of(refused).contains(level)) {
      throw new IllegalStateException(level + " is refused");
    }
  }
}
