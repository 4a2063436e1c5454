package dev.bergwatch.connectors.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A local file under the location that the table records for it. */
record LocalInputFile(String location, Path file) implements InputFile {

  @Override
  public long getLength() {
    return readable().getLength();
  }

  @Override
  public SeekableInputStream newStream() {
    return readable().newStream();
  }

  @Override
  public boolean exists() {
    return Files.exists(file);
  }

  /** Iceberg reports a file that may not be read as absent, which would turn denial into a gap. */
  private InputFile readable() {
    try {
      file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
    } catch (NoSuchFileException e) {
      throw new NotFoundException(e, "%s does not exist", file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return org.apache.iceberg.Files.localInput(file.toFile());
  }
}
