package dev.bergwatch.connectors.manifest;

import java.io.IOException;
import java.util.Arrays;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** One inflated block of an Avro file, with a decoder that is somewhere inside it. */
final class Block {
  final long records;
  final int length;

  /**
   * Whether a {@code fixed} partition value has a length before it, as Iceberg's Java writes it.
   */
  boolean fixedHasLength;

  private final byte[] data;
  private BinaryDecoder decoder;

  Block(byte[] data, int length, long records) {
    this.data = data;
    this.length = length;
    this.records = records;
    this.decoder = DecoderFactory.get().binaryDecoder(data, 0, length, null);
  }

  BinaryDecoder decoder() {
    return decoder;
  }

  void rewind() {
    decoder = DecoderFactory.get().binaryDecoder(data, 0, length, decoder);
  }

  int remaining() throws IOException {
    return decoder.inputStream().available();
  }

  /** Points at the next bytes or string value, without copying it. */
  void readBytes(ByteSlice into) throws IOException {
    readFixed(decoder.readInt(), into);
  }

  void readFixed(int count, ByteSlice into) throws IOException {
    int left = remaining();
    if (count < 0 || count > left) {
      throw new IOException("a value runs past the end of its block");
    }
    into.point(data, length - left, count);
    decoder.skipFixed(count);
  }

  /** The size of an array's next run of items, 0 at its end. */
  long readItemCount() throws IOException {
    long count = decoder.readLong();
    if (count < 0) {
      decoder.readLong();
      count = -count;
    }
    if (count < 0 || count > remaining()) {
      throw new IOException("an array runs past the end of its block");
    }
    return count;
  }

  /** Steps over the next bytes if they are these. */
  boolean skipIfNext(byte[] expected) throws IOException {
    int at = length - remaining();
    boolean same =
        expected.length <= length - at
            && Arrays.equals(data, at, at + expected.length, expected, 0, expected.length);
    if (same) {
      decoder.skipFixed(expected.length);
    }
    return same;
  }

  /** A copy of what was read since {@link #remaining()} had the given value. */
  byte[] readSince(int remainingBefore) throws IOException {
    return Arrays.copyOfRange(data, length - remainingBefore, length - remaining());
  }
}
