package dev.bergwatch.connectors.storage;

import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Lets Iceberg's planners read through a {@link Storage}. It is never shipped to another process.
 */
@SuppressWarnings("serial")
final class ReadOnlyFileIO implements FileIO {
  private final Storage storage;

  ReadOnlyFileIO(Storage storage) {
    this.storage = storage;
  }

  @Override
  public InputFile newInputFile(String path) {
    return storage.inputFile(path);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw new UnsupportedOperationException("bergwatch never writes to a table");
  }

  @Override
  public void deleteFile(String path) {
    throw new UnsupportedOperationException("bergwatch never deletes from a table");
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
