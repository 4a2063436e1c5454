package dev.bergwatch.connectors.storage;

import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;

/** A FileIO that refuses to write or delete. None is ever shipped to another process. */
public interface ReadOnlyFileIO extends FileIO {
  @Override
  default OutputFile newOutputFile(String path) {
    throw new UnsupportedOperationException("bergwatch never writes to a table");
  }

  @Override
  default void deleteFile(String path) {
    throw new UnsupportedOperationException("bergwatch never deletes from a table");
  }

  @Override
  default Map<String, String> properties() {
    return Map.of();
  }
}
