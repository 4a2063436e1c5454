package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that takes over another's name is a rename, however late that name is next polled. */
class SwapTest {
  private final FaultyCatalog catalog = new FaultyCatalog();
  private final DrivenSource source = new DrivenSource(catalog);

  @AfterEach
  void close() {
    source.close();
  }

  /** With more tables than a status can name, the enumerator has to wait for their reader. */
  @ParameterizedTest
  @ValueSource(ints = {0, 250})
  void whileTheOutputIsBlocked(int otherTables) {
    IntStream.range(0, otherTables).forEach(i -> create("other" + i));
    startAndSwap();
    IntStream.range(0, 100).forEach(i -> source.step(0));
    assertRenamed();
  }

  @Test
  void whileTheNameCannotBeLoaded() {
    startAndSwap();
    catalog.failing.add("mart");
    long endMs = source.nowMs() + 4_000;
    source.until(() -> source.nowMs() > endMs);
    catalog.failing.clear();
    assertRenamed();
  }

  @Test
  void aTableThatIsSeldomPolledNeitherHidesASwapNorDelaysIt() {
    WatchSettings.TableOverride daily =
        new WatchSettings.TableOverride(
            Glob.all(List.of("*.mart")), Duration.ofDays(1), null, null, null);
    source.watch =
        new WatchSettings(
            TableFilter.ALL,
            TailSettings.DEFAULT,
            new Overrides<>(List.of(daily)),
            DrivenSource.BRISK);
    startAndSwap();
    assertRenamed();
  }

  private void startAndSwap() {
    create("mart");
    create("built");
    source.parallelism = 1;
    source.start().untilCaughtUp().committed.clear();
    catalog.dropTable(TableIdentifier.of("db", "mart"), false);
    catalog.renameTable(TableIdentifier.of("db", "built"), TableIdentifier.of("db", "mart"));
  }

  private void assertRenamed() {
    source.untilTold("table.renamed db.mart");
    assertThat(source.story())
        .filteredOn(line -> !line.matches("table.(failed|recovered).*"))
        .containsExactly("table.dropped db.mart", "table.renamed db.mart");
  }

  private void create(String name) {
    catalog.createTable(TableIdentifier.of("db", name), TestTable.SCHEMA);
  }
}
