package dev.bergwatch.job.benchmarks;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * A table that names its metadata files as catalogs do, with its pointer in memory. For one writer;
 * any thread may read the pointer.
 */
final class PointerTable extends BaseMetastoreTableOperations {
  private final FileIO io;
  private final AtomicReference<String> pointer;

  private PointerTable(FileIO io, AtomicReference<String> pointer) {
    this.io = io;
    this.pointer = pointer;
  }

  static Table create(FileIO io, TableMetadata first) {
    String file =
        "%s/metadata/00000-%s.metadata.json".formatted(first.location(), UUID.randomUUID());
    TableMetadataParser.write(first, io.newOutputFile(file));
    return open(io, first.location(), new AtomicReference<>(file));
  }

  static Table open(FileIO io, String name, AtomicReference<String> pointer) {
    return new BaseTable(new PointerTable(io, pointer), name, report -> {});
  }

  @Override
  protected void doRefresh() {
    refreshFromMetadataLocation(pointer.get());
  }

  @Override
  protected void doCommit(TableMetadata base, TableMetadata next) {
    pointer.set(writeNewMetadata(next, currentVersion() + 1));
  }

  @Override
  protected String tableName() {
    return String.valueOf(pointer.get());
  }

  @Override
  public FileIO io() {
    return io;
  }
}
