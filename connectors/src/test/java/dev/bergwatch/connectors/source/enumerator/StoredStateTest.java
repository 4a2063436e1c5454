package dev.bergwatch.connectors.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.control.CommandSource;
import dev.bergwatch.connectors.control.ControlState;
import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.lifecycle.LifecycleChangeFormat;
import dev.bergwatch.connectors.lifecycle.Listings;
import dev.bergwatch.connectors.lifecycle.LoadResult;
import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.lifecycle.WatchScope;
import dev.bergwatch.connectors.source.split.SplitBatch;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.connectors.tail.Position;
import dev.bergwatch.connectors.tail.Predecessor;
import dev.bergwatch.connectors.tail.VersionTransition;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Definition;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.PropertyValue;
import dev.bergwatch.model.digest.RefState;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Silence;
import dev.bergwatch.model.event.StatisticsChange;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each format as it was first written. The files are never written again: a later format gets files
 * of its own.
 */
class StoredStateTest {
  private static final VersionRef V2 =
      new VersionRef("s3://lake/db/t/metadata/00002-b.metadata.json", 1_767_225_600_000L);
  private static final TableName NAME = new TableName("lake", List.of("db", "eu.west", "größe"));
  private static final Predecessor PREDECESSOR =
      new Predecessor("uuid-0", "{\"type\":\"struct\",\"fields\":[]}");

  private static final Digest DIGEST =
      new Digest(
          V2,
          "uuid-1",
          new Definition(
              3,
              "s3://lake/db/t",
              Map.of(
                  "owner",
                  new PropertyValue("etl", false),
                  "token",
                  new PropertyValue("5b0c", true)),
              "{\"schema\":1}",
              "{\"spec\":2}",
              "{\"order\":3}"),
          Map.of(
              "main",
              new RefState(Long.MAX_VALUE, true, "s3://lake/list.avro", "null/7/null"),
              "v1",
              new RefState(5, false, null, "")),
          Ancestry.ofNodes(
              Stream.of(
                  new Ancestry.Node(5, Ancestry.NO_PARENT, Ancestry.PUBLISHED),
                  new Ancestry.Node(Long.MAX_VALUE, 5, Ancestry.REPORTED))),
          List.of(
              new StatisticsChange.File(
                  StatisticsChange.Kind.PARTITION, "5", "s3://lake/stats", 99)));

  static final TableSplit SPLIT =
      new TableSplit(
          new Cursor(
              "table-id",
              NAME,
              "uuid-1",
              new Origin(true, 17, V2, PREDECESSOR),
              DIGEST,
              List.of(-3L, 4L),
              2,
              Cursor.InventoryDue.WITH_NEXT_VERSION,
              new VersionTransition(
                  VersionTransition.Kind.AFTER_MISSING,
                  DIGEST,
                  6,
                  List.of(5L, 8L),
                  List.of(8L),
                  true,
                  new Position(2, Position.Stage.FILES, 137, "last-id", false, 130, 4))),
          new TableStatus(
              new LifecycleChange.Renamed(NAME, true, PREDECESSOR),
              18,
              3,
              1,
              "timed out",
              false,
              null,
              0,
              0),
          null,
          19);

  @Test
  void aTablesPositionOpensWhole() throws IOException {
    TableSplit read = TableSplit.CODEC.decode(1, frozen("table-v1.bin"));
    assertThat(read.cursor()).isEqualTo(SPLIT.cursor());
    assertThat(read.status()).isEqualTo(SPLIT.status());
    assertThat(read.uncommittedSinceMs()).isEqualTo(19);
  }

  @Test
  void formatTwoOfAPositionAlsoHasTheCatalogsToken() throws IOException {
    TableSplit read = TableSplit.CODEC.decode(2, frozen("table-v2.bin"));
    assertThat(read.cursor()).isEqualTo(SPLIT.cursor());
    assertThat(read.status()).isEqualTo(SPLIT.status());
    assertThat(read.token()).isEqualTo("W/\"etag\"");
    assertThat(read.uncommittedSinceMs()).isEqualTo(19);
  }

  @ParameterizedTest
  @CsvSource({
    "1, table-v1.bin, 1",
    "2, table-v2.bin, 1",
    "3, batch-v3.bin, 2",
    "3, batch-v3-table-v3.bin, 2"
  })
  void aBatchOpensFromASingleTableToo(int format, String file, int tables) throws IOException {
    assertThat(SplitBatch.CODEC.decode(format, frozen(file)).tables())
        .extracting(TableSplit::cursor)
        .hasSize(tables)
        .containsOnly(SPLIT.cursor());
  }

  @Test
  void aBatchIsWrittenAsItWasFrozenAndRefusedWhenCutShort() throws IOException {
    byte[] bytes = frozen("batch-v3-table-v3.bin");
    assertThat(SplitBatch.CODEC.encode(SplitBatch.CODEC.decode(3, bytes))).isEqualTo(bytes);
    assertThatThrownBy(() -> SplitBatch.CODEC.decode(3, Arrays.copyOf(bytes, bytes.length - 1)))
        .hasMessageContaining("is damaged");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "5, 5", "128, 128", "1000, 128"})
  void aReadersTablesAreDividedEvenlyForARescale(int tables, int batches) {
    List<SplitBatch> divided = SplitBatch.of(Collections.nCopies(tables, SPLIT));
    assertThat(SplitBatch.tablesOf(divided)).hasSize(tables);
    assertThat(divided)
        .hasSize(batches)
        .allMatch(batch -> Math.abs(batch.tables().size() - (double) tables / batches) < 1);
  }

  @Test
  void formatThreeOfTheListAlsoSaysWhereHintsGoOn() throws IOException {
    assertThat(EnumeratorState.CODEC.decode(3, frozen("enumerator-v3.bin")).positions())
        .isEqualTo(new HintPositions(Map.of("keeper", "events:0=4,1=1"), Map.of("lake", "2e1cfa")));
  }

  @Test
  void formatThreeOfAPositionAlsoSaysWhichCommandsItHasObeyed() throws IOException {
    TableSplit read = TableSplit.CODEC.decode(3, frozen("table-v3.bin"));

    assertThat(read.cursor()).isEqualTo(SPLIT.cursor());
    assertThat(read.status()).isEqualTo(SPLIT.status().inventoriedFor(7).describedFor(9));
  }

  @Test
  void formatFourOfTheListAlsoHasTheCommands() throws IOException {
    EnumeratorState state = EnumeratorState.CODEC.decode(4, frozen("enumerator-v4.bin"));
    EnumeratorState earlier = EnumeratorState.CODEC.decode(3, frozen("enumerator-v3.bin"));

    assertThat(earlier.control()).isEqualTo(ControlState.NONE);
    assertThat(state.positions()).isEqualTo(earlier.positions());
    assertThat(state.control())
        .isEqualTo(
            new ControlState(
                new CommandSource.Position("the topic bergwatch.control", 17, Map.of("0", 4L)),
                9,
                List.of("c1", "c2"),
                List.of(
                    new Silence(
                        "c1",
                        "lake.*",
                        "gap",
                        "größe",
                        "etl",
                        EventJson.time(1),
                        EventJson.time(2))),
                state.control().open(),
                Map.of("table-id", 7L),
                new ControlState.Description(9, "c2")));
    assertThat(state.control().open())
        .extracting(
            ControlState.Open::commandId,
            open -> open.signal().decode().data(),
            open -> open.answer().type())
        .containsExactly(
            tuple("c2", new CommandTaken("c2", null, null, true), EventType.COMMAND_COMPLETED));
  }

  /** It holds db.kept, db.dropping with its drop outstanding, and db.gone as a vacant name. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void theListOfTablesOpensAndDecidesAsBefore(int format) throws IOException {
    EnumeratorState state =
        EnumeratorState.CODEC.decode(format, frozen("enumerator-v" + format + ".bin"));
    assertThat(state.unassigned()).extracting(TableSplit::cursor).containsExactly(SPLIT.cursor());
    TableRegistry registry = state.registries().get(0);
    assertThat(registry.size()).isEqualTo(2);
    assertThat(registry.directives())
        .containsExactly(
            new Directive(
                name("db.dropping").tableId("dropping", 0), 1, new LifecycleChange.Dropped(null)));

    assertThat(
            list(registry, Map.of("db.kept", "kept", "db.gone", "successor", "locked.old", "old"))
                .admitted())
        .extracting(
            cursor -> cursor.name().subject(),
            cursor -> cursor.origin().created(),
            cursor -> cursor.origin().predecessor())
        .containsExactlyInAnyOrder(
            tuple("db.gone", true, new Predecessor("gone", "{}")),
            tuple("locked.old", false, null));
  }

  /**
   * Format 2 tells three kinds of blind spot apart. Here the tables of {@code half} were never
   * listed, but those of {@code half.open} were.
   */
  @Test
  void formatTwoKeepsWhatABlindSpotHid() throws IOException {
    TableRegistry registry =
        EnumeratorState.CODEC.decode(2, frozen("enumerator-v2.bin")).registries().get(0);
    assertThat(list(registry, Map.of("half.old", "old", "half.open.fresh", "fresh")).admitted())
        .extracting(cursor -> cursor.name().subject(), cursor -> cursor.origin().created())
        .containsExactlyInAnyOrder(tuple("half.old", false), tuple("half.open.fresh", true));
  }

  @Test
  void everyLifecycleChangeOpensAsItWasStored() throws IOException {
    List<LifecycleChange> notices =
        List.of(
            new LifecycleChange.Renamed(NAME, false, null),
            new LifecycleChange.Dropped("uuid-2"),
            new LifecycleChange.Released(),
            new LifecycleChange.Failed("403"),
            new LifecycleChange.Recovered());
    assertThat(
            StateReader.<List<LifecycleChange>>read(
                frozen("notices-v1.bin"), "notices", in -> in.list(LifecycleChangeFormat::read)))
        .isEqualTo(notices);
  }

  @Test
  void stateFromALaterReleaseOrADamagedFileIsRefused() throws IOException {
    byte[] bytes = frozen("table-v1.bin");
    assertThatThrownBy(() -> TableSplit.CODEC.decode(4, bytes))
        .hasMessageContaining("has format 4, and this release reads 1 to 3");
    bytes[bytes.length / 2] ^= 1;
    assertThatThrownBy(() -> TableSplit.CODEC.decode(1, bytes)).hasMessageContaining("is damaged");
  }

  /** One listing in which the names have these UUIDs. */
  static RegistryUpdate list(TableRegistry registry, Map<String, String> uuids) {
    return new Listings(registry, new WatchScope("globs", table -> true))
        .next(
            uuids.keySet().stream().map(StoredStateTest::name).collect(Collectors.toSet()),
            table ->
                uuids.containsKey(table.subject())
                    ? new LoadResult.Seen(uuids.get(table.subject()), V2, "{}")
                    : new LoadResult.Missing(),
            Set.of(),
            1_000,
            Duration.ZERO);
  }

  static TableName name(String subject) {
    return TableName.parse("lake", subject);
  }

  private static byte[] frozen(String file) throws IOException {
    try (InputStream in = StoredStateTest.class.getResourceAsStream("/state/" + file)) {
      return in.readAllBytes();
    }
  }
}
