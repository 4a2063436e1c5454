package dev.bergwatch.analysis.footers;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.parquet.ParquetSamples;
import dev.bergwatch.connectors.tail.Replay;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;

/** A table whose data files have real bytes, and what the source would say of them. */
public record ParquetTable(Lake lake, TestTable table, byte[] content) {

  public static ParquetTable create(Lake lake, String name, Path scratch) throws IOException {
    Path sample = ParquetSamples.write(scratch.resolve(name + ".parquet"));
    return new ParquetTable(lake, lake.create(name), Files.readAllBytes(sample));
  }

  public DataFile appendSound() {
    return append(content, ParquetSamples.ROWS, content.length);
  }

  /** Stores the bytes, and commits a manifest that claims the given figures. */
  public DataFile append(byte[] bytes, long rows, long size) {
    DataFile file = TestFiles.data(table.table(), "eu", rows, size);
    try (OutputStream out = table.table().io().newOutputFile(file.location()).create()) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return TestTable.commit(table.table().newAppend(), List.of(file)).get(0);
  }

  public ConfiguredCatalog catalog() {
    return new ConfiguredCatalog(Lake.NAME, lake.properties());
  }

  public List<Event> addedFiles() {
    List<Event> events = new ArrayList<>();
    try (CatalogClient client = CatalogClient.open(Lake.NAME, catalog())) {
      Replay.run(
          client.load(table.id()), TailSettings.DEFAULT.withStart(Start.EARLIEST), events::add);
    }
    return events.stream().filter(event -> event.type() == EventType.FILE_ADDED).toList();
  }
}
