package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.MaintenanceResolution;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteFiles;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GainsTest {
  private Lake lake;
  private TestTable table;
  private Rig rig;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = Lake.jdbc(folder);
    table = lake.create("db.t");
    rig = new Rig(lake, "");
  }

  @AfterEach
  void close() {
    rig.close();
    lake.close();
  }

  @Test
  void onlyTheRewritesOfItsPartitionSinceTheRequestCount() {
    table.compact("eu", table.append(3));
    List<DataFile> eu = table.append(6);
    List<DataFile> us = table.append("us", 5);
    assertThat(rig.follow(table).after("5m")).hasSize(2);

    table.compact("eu", eu.subList(0, 4));
    table.append(1);
    table.compact("us", us);
    table.compact("eu", eu.subList(4, 6));
    rig.restart("");

    assertThat(gains())
        .containsExactlyInAnyOrder(
            new MaintenanceGain(6, 2, 6000, 6000, 0, 0),
            new MaintenanceGain(5, 1, 5000, 5000, 0, 0));
  }

  @Test
  void deleteFilesThatGoWithTheirDataAreCounted() {
    List<DataFile> files = table.append(5);
    DeleteFile deletes = TestFiles.positionDeletes(table.table(), files.get(0));
    table.addDeletes(List.of(deletes));
    rig.follow(table).requestAfter("5m");

    RewriteFiles rewrite = rewrite().deleteFile(deletes);
    files.forEach(rewrite::deleteFile);
    rewrite.addFile(TestFiles.data(table.table(), "eu", 49, 700)).commit();

    assertThat(gains())
        .containsExactly(new MaintenanceGain(5, 1, 5000 + deletes.fileSizeInBytes(), 700, 1, 0));
  }

  @Test
  void twoRequestsOfOnePartitionShareNoFile() {
    List<DataFile> old = table.append(1);
    DeleteFile dangling = TestFiles.positionDeletes(table.table(), old.get(0));
    table.append(1);
    table.addDeletes(List.of(dangling));
    table.delete(old);
    table.append(4);
    List<DataFile> files = new ArrayList<>();
    table.table().newScan().planFiles().forEach(task -> files.add(task.file()));
    assertThat(rig.follow(table).after("5m")).hasSize(2);

    rewrite().deleteFile(dangling).commit();
    table.compact("eu", files);

    assertThat(gains())
        .containsExactlyInAnyOrder(
            new MaintenanceGain(5, 1, 5000, 5000, 0, 0),
            new MaintenanceGain(0, 0, dangling.fileSizeInBytes(), 0, 1, 0));
  }

  @Test
  void aRewriteIntoAnotherSpecIsNotTakenForASaving() {
    List<DataFile> files = requested();
    table.table().updateSpec().removeField("region").commit();
    RewriteFiles rewrite = rewrite();
    files.forEach(rewrite::deleteFile);
    rewrite
        .addFile(
            DataFiles.builder(table.table().spec())
                .withPath("all.parquet")
                .withRecordCount(50)
                .withFileSizeInBytes(5000)
                .build())
        .commit();

    assertThat(gains()).singleElement().isNull();
  }

  @Test
  void rewritesThatTakeTooLongToReadGiveNoFigures() {
    List<DataFile> files = table.append(5);
    Map<Target, Long> since =
        Map.of(
            new Target(MaintenanceAction.REWRITE_DATA_FILES, new Partition(0, Map.of())),
            table.snapshotId());
    table.compact("eu", files);

    try (CatalogClient client =
        CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, lake.properties()))) {
      TableHead head = client.load(table.id());
      assertThat(Gains.of(head, Masking.DEFAULT, since, Duration.ofHours(1))).hasSize(1);
      assertThat(Gains.of(head, Masking.DEFAULT, since, Duration.ZERO)).isEmpty();
    }
  }

  @Test
  void manifestsAreCountedAsFiles() {
    rig.restart("maintenance: {min-small-manifests: 3}");
    List.of("a", "b", "c").forEach(region -> table.append(region, 1));
    long before = manifestBytes();
    rig.follow(table).requestAfter("5m");

    table.table().rewriteManifests().clusterBy(file -> "").commit();

    assertThat(gains()).containsExactly(new MaintenanceGain(3, 1, before, manifestBytes(), 0, 0));
  }

  @Test
  void deletingTheFilesIsNoGain() {
    List<DataFile> files = requested();
    table.delete(files);

    assertThat(gains()).singleElement().isNull();
  }

  @Test
  void theRequestsOwnSnapshotIsNotNeeded() {
    List<DataFile> files = requested();
    long requestedAt = table.snapshotId();
    table.append("us", 1);
    table.compact("eu", files);
    table.table().expireSnapshots().expireSnapshotId(requestedAt).commit();

    assertThat(gains()).containsExactly(new MaintenanceGain(5, 1, 5000, 5000, 0, 0));
  }

  @Test
  void aHistoryWithAHoleGivesNoFigures() {
    List<DataFile> files = requested();
    table.compact("eu", files.subList(0, 3));
    long first = table.snapshotId();
    table.append("us", 1);
    table.compact("eu", files.subList(3, 5));
    table.table().expireSnapshots().expireSnapshotId(first).commit();

    assertThat(gains()).singleElement().isNull();
  }

  @Test
  void aLostManifestListHoldsUpNoResolution() throws IOException {
    List<DataFile> files = requested();
    Path list = TestTable.local(table.table().currentSnapshot().manifestListLocation());
    table.compact("eu", files);
    Files.delete(list);

    assertThat(gains()).singleElement().isNull();
  }

  private List<DataFile> requested() {
    List<DataFile> files = table.append(5);
    rig.follow(table).requestAfter("5m");
    return files;
  }

  private RewriteFiles rewrite() {
    return table.table().newRewrite().validateFromSnapshot(table.snapshotId());
  }

  private long manifestBytes() {
    return table.table().currentSnapshot().allManifests(table.table().io()).stream()
        .mapToLong(ManifestFile::length)
        .sum();
  }

  private List<MaintenanceGain> gains() {
    return rig.follow(table).after("5m").stream()
        .map(data -> ((MaintenanceResolution) data).gain())
        .toList();
  }
}
