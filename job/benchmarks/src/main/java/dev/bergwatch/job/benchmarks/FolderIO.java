package dev.bergwatch.job.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Local files. What lies under {@link #BUCKET} is in the given folder, for a server to serve. */
record FolderIO(String bucketFolder) implements FileIO {
  static final String BUCKET = "s3://lake";
  static final FolderIO LOCAL = new FolderIO("");

  @Override
  public InputFile newInputFile(String location) {
    return new Placed(location, path(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Placed(location, path(location));
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(path(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path path(String location) {
    return Path.of(location.replace(BUCKET, bucketFolder));
  }

  private record Placed(String location, Path path) implements InputFile, OutputFile {
    @Override
    public long getLength() {
      return path.toFile().length();
    }

    @Override
    public boolean exists() {
      return Files.exists(path);
    }

    @Override
    public SeekableInputStream newStream() {
      return org.apache.iceberg.Files.localInput(path.toFile()).newStream();
    }

    @Override
    public PositionOutputStream create() {
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return org.apache.iceberg.Files.localOutput(path.toFile()).createOrOverwrite();
    }

    @Override
    public InputFile toInputFile() {
      return this;
    }
  }
}
