package dev.bergwatch.connectors.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** A real table and the usual commits, one call each. {@link #table} offers the rest. */
public record TestTable(Catalog catalog, TableIdentifier id, Table table) {
  public static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "region", Types.StringType.get()),
          Types.NestedField.optional(3, "amount", Types.IntegerType.get()));
  public static final PartitionSpec BY_REGION =
      PartitionSpec.builderFor(SCHEMA).identity("region").build();

  /** Files that are not committed yet. */
  public List<DataFile> newFiles(String region, int count) {
    return Stream.generate(() -> TestFiles.data(table, region, TestFiles.RECORDS, TestFiles.BYTES))
        .limit(count)
        .toList();
  }

  /** Appends to the partition {@code eu}. */
  public List<DataFile> append(int count) {
    return append("eu", count);
  }

  public List<DataFile> append(String region, int count) {
    return commit(table.newAppend(), newFiles(region, count));
  }

  public List<DataFile> appendTo(String branch, int count) {
    return commit(table.newAppend().toBranch(branch), newFiles("eu", count));
  }

  /** Adds a snapshot that no branch reaches, and returns its id. */
  public long stage(int count) {
    Set<Long> before = snapshotIds();
    commit(table.newAppend().stageOnly(), newFiles("eu", count));
    return snapshotIds().stream().filter(other -> !before.contains(other)).findAny().orElseThrow();
  }

  /** Commits any append, such as one with summary properties or inside a transaction. */
  public static List<DataFile> commit(AppendFiles append, List<DataFile> files) {
    files.forEach(append::appendFile);
    append.commit();
    return files;
  }

  public void delete(List<DataFile> files) {
    DeleteFiles delete = table.newDelete();
    files.forEach(delete::deleteFile);
    delete.commit();
  }

  /** Commits delete files; see {@link TestFiles}. */
  public void addDeletes(List<DeleteFile> files) {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(snapshotId());
    files.forEach(delta::addDeletes);
    delta.commit();
  }

  /** Replaces files of one region with a single one, as compaction does. */
  public DataFile compact(String region, List<DataFile> files) {
    long records = files.stream().mapToLong(DataFile::recordCount).sum();
    long bytes = files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    DataFile merged = TestFiles.data(table, region, records, bytes);
    RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(snapshotId()).addFile(merged);
    files.forEach(rewrite::deleteFile);
    rewrite.commit();
    return merged;
  }

  public void set(String key, String value) {
    table.updateProperties().set(key, value).commit();
  }

  public void unset(String key) {
    table.updateProperties().remove(key).commit();
  }

  public void rollBackTo(long snapshotId) {
    table.manageSnapshots().rollbackTo(snapshotId).commit();
  }

  /** Expires every snapshot that no ref points at, and deletes what only they used. */
  public void expireSnapshots() {
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  /** Opens a REPLACE TABLE with the standard schema and spec. */
  public Transaction beginReplace() {
    return catalog.newReplaceTableTransaction(id, SCHEMA, BY_REGION, false);
  }

  /** REPLACE TABLE, with new files or, for a count of 0, with no snapshot at all. */
  public List<DataFile> replace(int count) {
    Transaction replace = beginReplace();
    List<DataFile> files = new TestTable(catalog, id, replace.table()).newFiles("eu", count);
    if (count > 0) {
      commit(replace.newAppend(), files);
    }
    replace.commitTransaction();
    table.refresh();
    return files;
  }

  /** The head of {@code main}. */
  public long snapshotId() {
    return table.currentSnapshot().snapshotId();
  }

  public Set<Long> snapshotIds() {
    Set<Long> ids = new LinkedHashSet<>();
    table.snapshots().forEach(snapshot -> ids.add(snapshot.snapshotId()));
    return ids;
  }

  public TableMetadata metadata() {
    return ((HasTableOperations) table).operations().current();
  }

  public String metadataFile() {
    return metadata().metadataFileLocation();
  }

  public String uuid() {
    return metadata().uuid();
  }

  /** The folder of a local table. */
  public Path folder() {
    return local(table.location());
  }

  /** A local location, as metadata records it, as a path. */
  public static Path local(String location) {
    return Path.of(location.replaceFirst("^file:", ""));
  }

  /** A snapshot's live data and delete files, by Iceberg's own reader. */
  public List<ContentFile<?>> liveFiles(long snapshotId) {
    List<ContentFile<?>> files = new ArrayList<>();
    for (ManifestFile manifest : table.snapshot(snapshotId).allManifests(table.io())) {
      try (ManifestReader<? extends ContentFile<?>> reader =
          manifest.content() == ManifestContent.DATA
              ? ManifestFiles.read(manifest, table.io(), table.specs())
              : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        reader.forEach(files::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  public static List<String> paths(Collection<? extends ContentFile<?>> files) {
    return files.stream().map(ContentFile::location).toList();
  }
}
