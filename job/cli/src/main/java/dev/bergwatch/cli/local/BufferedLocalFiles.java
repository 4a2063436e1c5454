package dev.bergwatch.cli.local;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.core.fs.local.LocalFileSystemFactory;

/**
 * Takes the place of Flink's file system for {@code file:}, to read through a buffer. Flink 2.1
 * restores operator state a byte at a time, and its own makes a system call for each: two minutes
 * for 100,000 tables.
 */
public final class BufferedLocalFiles extends LocalFileSystemFactory {
  @Override
  public FileSystem create(URI uri) {
    return new LocalFileSystem() {
      @Override
      public FSDataInputStream open(Path path) throws IOException {
        return new Buffered(super.open(path));
      }
    };
  }

  private static final class Buffered extends FSDataInputStream {
    private final FSDataInputStream file;
    private InputStream buffer;
    private long position;

    Buffered(FSDataInputStream file) {
      this.file = file;
      this.buffer = new BufferedInputStream(file);
    }

    @Override
    public void seek(long desired) throws IOException {
      if (desired != position) {
        file.seek(desired);
        buffer = new BufferedInputStream(file);
        position = desired;
      }
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public int read() throws IOException {
      int value = buffer.read();
      position += value < 0 ? 0 : 1;
      return value;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = buffer.read(target, offset, length);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public int available() throws IOException {
      return buffer.available();
    }

    @Override
    public void close() throws IOException {
      buffer.close();
    }
  }
}
