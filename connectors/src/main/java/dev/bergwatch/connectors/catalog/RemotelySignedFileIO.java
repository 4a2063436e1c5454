package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.http.RestDeadline;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.ReadOnlyFileIO;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Gives up on a remote signer that does not answer, and notices when it refuses its token.
 * Iceberg's signer has an HTTP client of its own, so both show only in the reads that it signs.
 */
@SuppressWarnings("serial") // Never shipped: catalogs are opened where they are used.
final class RemotelySignedFileIO implements ReadOnlyFileIO {
  private final FileIO io;
  private final RestDeadline deadline;
  private final Runnable onRefusal;

  RemotelySignedFileIO(FileIO io, RestDeadline deadline, Runnable onRefusal) {
    this.deadline = deadline;
    this.io = io;
    this.onRefusal = onRefusal;
  }

  @Override
  public InputFile newInputFile(String path) {
    return new SignedFile(io.newInputFile(path));
  }

  @Override
  public Map<String, String> properties() {
    return io.properties();
  }

  private <T> T signed(Callable<T> request) {
    try {
      return deadline.call(request);
    } catch (RuntimeException e) {
      if (Failures.chain(e).stream().anyMatch(RemotelySignedFileIO::isRefusal)) {
        onRefusal.run();
      }
      throw e;
    }
  }

  /** Iceberg has no exception for status 419, and names it in the message alone. */
  private static boolean isRefusal(Throwable failure) {
    return failure instanceof NotAuthorizedException
        || (failure instanceof RESTException
            && String.valueOf(failure.getMessage()).contains("(code: 419,"));
  }

  private final class SignedFile implements InputFile {
    private final InputFile file;

    SignedFile(InputFile file) {
      this.file = file;
    }

    @Override
    public long getLength() {
      return signed(file::getLength);
    }

    @Override
    public boolean exists() {
      return signed(file::exists);
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public SeekableInputStream newStream() {
      SeekableInputStream in = file.newStream();
      return new SeekableInputStream() {
        /**
         * The first read from a position sends a request, and later ones take from its response.
         */
        private boolean requested;

        @Override
        public int read() throws IOException {
          return needsRequest() ? signed(in::read) : in.read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
          return needsRequest()
              ? signed(() -> in.read(buffer, offset, length))
              : in.read(buffer, offset, length);
        }

        private boolean needsRequest() {
          boolean first = !requested;
          requested = true;
          return first;
        }

        @Override
        public long getPos() throws IOException {
          return in.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          requested = false;
          in.seek(position);
        }

        @Override
        public void close() throws IOException {
          in.close();
        }
      };
    }
  }
}
