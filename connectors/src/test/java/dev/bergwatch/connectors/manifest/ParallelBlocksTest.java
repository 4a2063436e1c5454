package dev.bergwatch.connectors.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.delta.Base;
import dev.bergwatch.connectors.delta.FileDelta;
import dev.bergwatch.connectors.delta.SnapshotFiles;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A manifest whose blocks are shared out gives what one thread gives, in its order. */
class ParallelBlocksTest {
  private static final EventScope SCOPE =
      new EventScope("id", "lake", "db.t", null, "v1.json", 0, "step");

  private final Storage storage = Storage.over(() -> null);
  private Lake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = Lake.hadoop(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  /** One entry to a block, many, and more than a worker may hold. */
  @ParameterizedTest
  @ValueSource(ints = {32, 5_000, 64 << 20})
  void eventsRowIdsAndTotalsAreThoseOfOneThread(int blockBytes) {
    TestTable table = lake.create("db.t", Map.of("format-version", "3"));
    table.append(3);
    Random random = new Random(blockBytes);
    TestTable.commit(
        table.table().newFastAppend(),
        Stream.generate(
                () ->
                    TestFiles.data(
                        table.table(), "r" + random.nextInt(50), 1 + random.nextInt(99), 1000))
            .limit(3_000)
            .toList());
    new AvroRewrite(newestManifest(table).path()).encoding("deflate", blockBytes).write();
    List<FileInfo> files = new ArrayList<>();
    ColumnTotals totals = new ColumnTotals(Masking.DEFAULT);
    readAlone(table, files, totals);

    FileDelta delta = delta(table, storage);

    assertThat(addedBy(delta, new ArrayList<>())).isEqualTo(files);
    assertThat(files.get(0).firstRowId()).isEqualTo(3 * TestFiles.RECORDS);
    SnapshotInfo commit =
        Snapshots.describe(table.table().currentSnapshot(), List.of(), Masking.DEFAULT);
    assertThat(delta.columns().addTo(commit)).isEqualTo(totals.addTo(commit));
  }

  @Test
  void damageComesAfterEveryEntryBeforeIt() throws IOException {
    TestTable table = lake.create("db.t");
    table.append(1);
    table.append(400);
    String path = newestManifest(table).path();
    new AvroRewrite(path).encoding("null", 2_000).write();
    byte[] whole = Files.readAllBytes(TestTable.local(path));
    for (int eighth = 2; eighth < 8; eighth++) {
      byte[] damaged = whole.clone();
      Arrays.fill(damaged, whole.length * eighth / 8, whole.length * eighth / 8 + 300, (byte) 0xff);
      Files.write(TestTable.local(path), damaged);
      List<FileInfo> alone = new ArrayList<>();
      List<FileInfo> shared = new ArrayList<>();

      Throwable lost =
          catchThrowable(() -> readAlone(table, alone, new ColumnTotals(Masking.DEFAULT)));

      assertThatThrownBy(() -> addedBy(delta(table, storage), shared))
          .isInstanceOf(LostFileException.class)
          .hasMessage(lost.getMessage());
      assertThat(shared).isEqualTo(alone).hasSizeLessThan(400);
    }
  }

  @Test
  void withoutFreeMemoryItReadsOnAndWithItGivesAllBack() {
    TestTable table = lake.create("db.t");
    table.append(1);
    table.append(200);
    new AvroRewrite(newestManifest(table).path()).encoding("deflate", 1_000).write();
    for (int capacity : List.of(1 << 10, 16 << 20)) {
      MemoryBudget budget = new MemoryBudget(capacity);
      Storage charged = ParseMemory.charging(budget.lease(), 0, () -> Storage.over(() -> null));

      assertThat(addedBy(delta(table, charged), new ArrayList<>())).hasSize(200);
      assertThat(budget.lease().tryReserve(capacity / 4 * 3)).isTrue();
    }
  }

  private void readAlone(TestTable table, List<FileInfo> files, ColumnTotals totals) {
    try (ManifestReader reader = ManifestReader.open(storage, newestManifest(table))) {
      FileJson json = reader.json(table.metadata(), table.snapshotId(), Masking.DEFAULT);
      while (reader.next()) {
        files.add(json.info(reader.entry()));
        totals.add(json, reader.entry());
      }
    }
  }

  private ListedManifest newestManifest(TestTable table) {
    return new ManifestLists(storage).of(table.table().currentSnapshot()).get(0);
  }

  private static FileDelta delta(TestTable table, Storage storage) {
    TableMetadata version = table.metadata();
    Snapshot head = version.currentSnapshot();
    return new SnapshotFiles(storage, Masking.DEFAULT)
        .delta(version, head, Base.of(version.snapshot(head.parentId())));
  }

  private static List<FileInfo> addedBy(FileDelta delta, List<FileInfo> files) {
    delta.events(
        SCOPE,
        event -> {
          if (event.type() == EventType.FILE_ADDED) {
            files.add(event.decode().data(FileInfo.class));
          }
        });
    return files;
  }
}
