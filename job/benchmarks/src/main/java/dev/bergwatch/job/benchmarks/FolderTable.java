package dev.bergwatch.job.benchmarks;

import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * A table that Iceberg's API commits to, for one writer, with its files in a folder and its pointer
 * in memory. A real catalog would take the cores that the job is being measured on.
 */
final class FolderTable implements TableOperations {
  private final FileIO io;
  private volatile TableMetadata current;
  private int versions;

  private FolderTable(FileIO io, TableMetadata first) {
    this.io = io;
    this.current = stored(first);
  }

  static Table create(FileIO io, TableMetadata first) {
    return new BaseTable(new FolderTable(io, first), first.location(), report -> {});
  }

  /** Read-only, at a local metadata file. */
  static Table open(String metadataFile) {
    return new BaseTable(new StaticTableOperations(metadataFile, FolderIO.LOCAL), metadataFile);
  }

  static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  static String head(Table table) {
    return metadata(table).metadataFileLocation();
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    current = stored(next);
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return current.location() + "/metadata/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }

  private TableMetadata stored(TableMetadata next) {
    String file = "%s/metadata/v%d.metadata.json".formatted(next.location(), ++versions);
    TableMetadataParser.overwrite(next, io.newOutputFile(file));
    return TableMetadataParser.read(io, file);
  }
}
