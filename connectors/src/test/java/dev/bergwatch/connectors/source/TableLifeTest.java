package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableRenamed;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each change in a table's life, both while the job runs and while it is stopped. */
@ParameterizedClass(name = "stopped: {0}")
@ValueSource(booleans = {false, true})
class TableLifeTest {
  private static final Schema OTHER_SCHEMA =
      new Schema(Types.NestedField.optional(1, "total", Types.LongType.get()));

  @Parameter boolean stopped;
  @TempDir Path folder;
  private Lake lake;
  private DrivenSource source;
  private TestTable table;
  private String uuid;

  @BeforeEach
  void createTable() {
    lake = Lake.jdbc(folder);
    table = lake.create("db.t");
    table.append(2);
    uuid = table.uuid();
    source = new DrivenSource(lake);
  }

  @AfterEach
  void close() {
    source.close();
    lake.close();
    assertThat(source.committed).extracting(Event::id).doesNotHaveDuplicates();
  }

  private void happens(Runnable change) {
    if (source.committed.isEmpty()) {
      source.start().untilCaughtUp();
    }
    source.committed.clear();
    if (stopped) {
      source.kill();
    }
    change.run();
    if (stopped) {
      source.start();
    }
  }

  private <T extends EventData> T only(EventType type, Class<T> data) {
    assertThat(source.all(type)).hasSize(1);
    return source.all(type).get(0).data(data);
  }

  @Test
  void aNewTableIsReadFromItsFirstVersionThoughStartIsLatest() {
    happens(
        () -> {
          TestTable fresh = lake.create("db.nested.fresh");
          fresh.append(3);
          fresh.set("a", "1");
        });
    source.untilTold("property.changed db.nested.fresh");
    assertThat(source.story())
        .containsExactly("table.created db.nested.fresh", "property.changed db.nested.fresh");
    assertThat(source.all(EventType.FILE_ADDED)).hasSize(3);
  }

  @Test
  void aDroppedTableLeavesNoState() {
    happens(() -> lake.drop("db.t"));
    source.untilTold("table.dropped db.t").until(() -> source.storedTables() == 0);
    assertThat(source.story()).containsExactly("table.dropped db.t");
    assertThat(only(EventType.TABLE_DROPPED, TableDropped.class).replacedByUuid()).isNull();
  }

  @Test
  void aRecreatedTableFollowsTheDropAndNamesItsPredecessor() {
    happens(
        () -> {
          lake.drop("db.t");
          lake.create("db.t", OTHER_SCHEMA, PartitionSpec.unpartitioned(), Map.of());
        });
    source.untilTold("table.created db.t");
    assertThat(source.story()).containsExactly("table.dropped db.t", "table.created db.t");
    TableBaseline created = only(EventType.TABLE_CREATED, TableBaseline.class);
    assertThat(created.replacesUuid()).isEqualTo(uuid);
    assertThat(created.breaking()).isTrue();
    assertThat(created.schemaChanges())
        .extracting(FieldChange::change, FieldChange::path)
        .contains(
            tuple(FieldChange.Kind.ADDED, "total"), tuple(FieldChange.Kind.DROPPED, "region"));
  }

  @Test
  void aRenameNeitherReplaysNorLosesCommits() {
    happens(
        () -> {
          table.append(1);
          lake.rename("db.t", "db.u").set("a", "1");
        });
    source.untilTold("property.changed db.u");
    assertThat(source.story()).containsExactly("table.renamed db.u", "property.changed db.u");
    assertThat(only(EventType.TABLE_RENAMED, TableRenamed.class).oldName()).isEqualTo("db.t");
    assertThat(source.all(EventType.FILE_ADDED)).hasSize(1);
    assertThat(source.committed)
        .extracting(Event::tableId)
        .containsOnly(source.emitted.get(0).tableId());
  }

  @Test
  void dbtsSwapIsTwoRenamesAndItsBackupsDropSaysWhoReplacedIt() {
    String builtUuid = lake.create("db.t__tmp").uuid();
    happens(
        () -> {
          lake.rename("db.t", "db.t__backup");
          lake.rename("db.t__tmp", "db.t");
        });
    source.untilTold("table.renamed db.t");
    assertThat(source.story()).containsExactly("table.renamed db.t__backup", "table.renamed db.t");
    TableRenamed takeover = source.all(EventType.TABLE_RENAMED).get(1).data(TableRenamed.class);
    assertThat(takeover.replacesUuid()).isEqualTo(uuid);
    assertThat(takeover.schemaChanges()).isEmpty();

    happens(() -> lake.drop("db.t__backup"));
    source.untilTold("table.dropped db.t__backup");
    assertThat(only(EventType.TABLE_DROPPED, TableDropped.class).replacedByUuid())
        .isEqualTo(builtUuid);
  }

  @Test
  void aSwapThatIsOverBeforeTheNextListingDropsTheOldTableFirst() {
    String builtUuid = lake.create("db.t__tmp").uuid();
    happens(
        () -> {
          lake.drop("db.t");
          lake.rename("db.t__tmp", "db.t");
        });
    source.untilTold("table.renamed db.t");
    assertThat(source.story()).containsExactly("table.dropped db.t", "table.renamed db.t");
    assertThat(only(EventType.TABLE_DROPPED, TableDropped.class).replacedByUuid())
        .isEqualTo(builtUuid);
  }

  @Test
  void aRenameOutOfTheGlobsIsNoDrop() {
    source.watch = DrivenSource.watching(List.of("*"), List.of("*__backup"));
    happens(() -> lake.rename("db.t", "db.t__backup"));
    source.untilTold("table.renamed db.t__backup").until(() -> source.storedTables() == 0);
    assertThat(source.story()).containsExactly("table.renamed db.t__backup");
    assertThat(only(EventType.TABLE_RENAMED, TableRenamed.class).watched()).isFalse();
  }

  @Test
  void twoTablesCanTradeNames() {
    String otherUuid = lake.create("db.u").uuid();
    happens(
        () -> {
          lake.rename("db.t", "db.x");
          lake.rename("db.u", "db.t");
          lake.rename("db.x", "db.u");
        });
    source.untilTold("table.renamed db.t").untilTold("table.renamed db.u");
    assertThat(source.story()).hasSize(2);
    assertThat(source.all(EventType.TABLE_RENAMED))
        .extracting(ChangeEvent::subject, event -> event.data(TableRenamed.class).replacesUuid())
        .containsExactlyInAnyOrder(tuple("db.t", uuid), tuple("db.u", otherUuid));
  }

  @Test
  void aSecondRegistrationIsATableOfItsOwn() {
    happens(
        () -> {
          lake.register("db.twin", table.metadataFile()).set("a", "1");
          table.set("b", "2");
        });
    source.untilTold("property.changed db.twin").untilTold("property.changed db.t");
    assertThat(source.story())
        .containsExactlyInAnyOrder(
            "table.created db.twin", "property.changed db.twin", "property.changed db.t");
  }

  @Test
  void aTableThatIsRegisteredAgainRepeatsNoId() {
    source.tail(settings -> settings.withStart(Start.EARLIEST));
    String file = table.metadataFile();
    happens(() -> lake.drop("db.t"));
    source.untilTold("table.dropped db.t").until(() -> source.storedTables() == 0);
    happens(() -> lake.register("db.t", file));
    source.until(() -> source.all(EventType.FILE_ADDED).size() == 2);
    assertThat(only(EventType.TABLE_CREATED, TableBaseline.class).replacesUuid()).isNull();
    assertThat(source.emitted).extracting(Event::id).doesNotHaveDuplicates();
  }

  @Test
  void aPointerMovedBackIsRewrittenHistory() {
    String earlier = table.metadataFile();
    table.set("a", "1");
    happens(() -> lake.repoint("db.t", earlier));
    source.untilTold("property.changed db.t");
    assertThat(source.story()).containsExactly("gap.detected db.t", "property.changed db.t");
    assertThat(only(EventType.GAP_DETECTED, Gap.class).reason())
        .isEqualTo(Gap.Reason.HISTORY_REWRITTEN);
  }

  @Test
  void aForkIsRewrittenHistory() {
    String earlier = table.metadataFile();
    table.set("a", "1");
    happens(() -> lake.repoint("db.t", earlier).set("a", "2"));
    source.untilTold("property.changed db.t");
    assertThat(only(EventType.GAP_DETECTED, Gap.class).reason())
        .isEqualTo(Gap.Reason.HISTORY_REWRITTEN);
    assertThat(only(EventType.PROPERTY_CHANGED, PropertyChange.class))
        .isEqualTo(new PropertyChange("a", PropertyChange.Kind.UPDATED, "1", "2", false));
  }
}
