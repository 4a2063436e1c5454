package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which tables are watched, and what a change of that between runs means. */
class SelectionTest {
  @TempDir Path folder;

  @Test
  void otherGlobsDiscoverAndReleaseButNeitherCreateNorDrop() {
    try (Lake lake = Lake.jdbc(folder);
        DrivenSource source = new DrivenSource(lake)) {
      lake.create("a.old");
      lake.create("b.old").append(1);
      source.watch = DrivenSource.watching(List.of("lake.a.*"), List.of());
      source.start().untilCaughtUp().kill();

      source.watch = DrivenSource.watching(List.of("lake.b.*"), List.of());
      source.start().untilCaughtUp();
      lake.create("b.fresh");
      source.untilTold("table.created b.fresh");

      assertThat(source.story())
          .containsExactlyInAnyOrder(
              "table.discovered a.old",
              "table.released a.old",
              "table.discovered b.old",
              "table.created b.fresh");
      assertThat(source.all(EventType.FILE_ADDED)).isEmpty();
    }
  }

  @Test
  void aTablesLifeGoesOnUnderWiderGlobs() {
    try (Lake lake = Lake.jdbc(folder);
        DrivenSource source = new DrivenSource(lake)) {
      Stream.of("a.renamed", "a.dropped", "a.recreated", "b.other").forEach(lake::create);
      TestTable rewound = lake.create("a.rewound");
      String earlier = rewound.metadataFile();
      rewound.append(1);
      source.watch = DrivenSource.watching(List.of("lake.a.*"), List.of());
      source.start().untilCaughtUp().kill();
      source.committed.clear();

      lake.rename("a.renamed", "b.renamed");
      lake.drop("a.dropped");
      lake.drop("a.recreated");
      lake.create("a.recreated");
      lake.repoint("a.rewound", earlier);
      lake.register("b.twin", earlier);
      source.watch = DrivenSource.watching(List.of("*"), List.of());
      source.start().untilCaughtUp();

      assertThat(source.story())
          .containsExactlyInAnyOrder(
              "table.renamed b.renamed",
              "table.dropped a.dropped",
              "table.dropped a.recreated",
              "table.created a.recreated",
              "gap.detected a.rewound",
              "table.discovered b.twin",
              "table.discovered b.other");
    }
  }

  @Test
  void severalCatalogsAreWatchedAndOneCanBeTakenAway() {
    try (Lake lake = Lake.jdbc(folder);
        Lake files = Lake.hadoop(folder.resolve("files"));
        DrivenSource source = new DrivenSource(lake).catalog("files", files)) {
      lake.create("db.t");
      lake.create("db.t__dbt_tmp");
      TestTable deep = files.create("one.two.deep");
      source.watch = DrivenSource.watching(List.of("*"), List.of("*__dbt_tmp"));
      source.start().untilCaughtUp();
      deep.set("a", "1");
      source.untilTold("property.changed one.two.deep").kill();

      source.removeCatalog("files");
      source.start().untilCaughtUp();

      assertThat(source.story())
          .containsExactlyInAnyOrder(
              "table.discovered db.t",
              "table.discovered one.two.deep",
              "property.changed one.two.deep",
              "table.released one.two.deep");
      assertThat(source.storedTables()).isEqualTo(1);

      source.kill();
      source.committed.clear();
      source.catalog("files", files).start().untilCaughtUp();
      assertThat(source.story()).containsExactly("table.discovered one.two.deep");
    }
  }

  @Test
  void aHadoopTableIsToldFromItsNamesakeThoughTheirFilesAreNamedAlike() {
    try (Lake lake = Lake.hadoop(folder);
        DrivenSource source = new DrivenSource(lake)) {
      lake.create("db.t");
      source.start().untilCaughtUp();
      lake.drop("db.t");
      lake.create("db.t");
      source.untilTold("table.created db.t");
      assertThat(source.story())
          .containsExactly("table.discovered db.t", "table.dropped db.t", "table.created db.t");
    }
  }

  /** Another value would report the tables created during an upgrade as discovered. */
  @Test
  void theGlobsKeepTheirStoredFingerprint() {
    assertThat(DrivenSource.watching(List.of("lake.a.*", "lake.b"), List.of("*_tmp")).selection())
        .isEqualTo("c546d3b30a31f342b5daa175819a053e");
  }

  @Test
  void anOverrideAppliesToItsTablesAlone() {
    try (Lake lake = Lake.jdbc(folder);
        DrivenSource source = new DrivenSource(lake)) {
      lake.create("finance.t").append(2);
      lake.create("sales.t").append(3);
      WatchSettings.TableOverride finance =
          new WatchSettings.TableOverride(
              Glob.all(List.of("lake.finance.*")), null, Start.INVENTORY, null, null);
      source.watch =
          new WatchSettings(
              TableFilter.ALL,
              TailSettings.DEFAULT,
              new Overrides<>(List.of(finance)),
              DrivenSource.BRISK);
      source.ticked = Glob.all(List.of("lake.sales.*"));
      source.start().untilCaughtUp();
      assertThat(source.all(EventType.FILE_EXISTING))
          .extracting(ChangeEvent::subject)
          .containsExactly("finance.t", "finance.t");
      assertThat(source.all(EventType.TABLE_CURRENT))
          .extracting(ChangeEvent::subject)
          .containsOnly("sales.t");
    }
  }
}
