package dev.bergwatch.connectors.storage;

import java.io.FileNotFoundException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.iceberg.exceptions.NotFoundException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;

/** Object stores send their request on the first read, so that is where its answer is judged. */
final class ObjectStream extends FilterInputStream {
  private static final int RANGE_NOT_SATISFIABLE = 416;

  private final String path;
  private boolean begun;

  ObjectStream(String path, InputStream in) {
    super(in);
    this.path = path;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    try {
      int count = in.read(buffer, offset, length);
      begun |= count > 0;
      return count;
    } catch (NotFoundException | FileNotFoundException e) {
      throw LostFileException.missing(path, e);
    } catch (SdkException e) {
      // Iceberg asks S3 for the bytes from 0 on, and an empty object has no such range.
      if (!begun
          && e instanceof SdkServiceException s3
          && s3.statusCode() == RANGE_NOT_SATISFIABLE) {
        return -1;
      }
      // The SDK's message names neither the bucket nor the key.
      throw new IOException("Cannot read " + path + ": " + e.getMessage(), e);
    }
  }
}
