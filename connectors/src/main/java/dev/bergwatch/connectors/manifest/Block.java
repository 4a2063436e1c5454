package dev.bergwatch.connectors.manifest;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/**
 * One inflated block of an Avro file, and a position inside it. It decodes by itself, since Avro's
 * {@code BinaryDecoder} cannot point at a value without copying it.
 */
final class Block {
  private static final int INT_BITS = 35;
  private static final int LONG_BITS = 70;

  final long records;
  final int length;

  /**
   * Whether a {@code fixed} partition value has a length before it, as Iceberg's Java writes it.
   */
  boolean fixedHasLength;

  private final byte[] data;
  private int position;

  Block(byte[] data, int length, long records) {
    this.data = data;
    this.length = length;
    this.records = records;
  }

  void rewind() {
    position = 0;
  }

  int remaining() {
    return length - position;
  }

  boolean readBoolean() throws IOException {
    skip(1);
    return data[position - 1] == 1;
  }

  int readInt() throws IOException {
    int bits = (int) readVarint(INT_BITS);
    return (bits >>> 1) ^ -(bits & 1);
  }

  long readLong() throws IOException {
    long bits = readVarint(LONG_BITS);
    return (bits >>> 1) ^ -(bits & 1);
  }

  /** Points at the next bytes or string value, without copying it. */
  void readBytes(ByteSlice into) throws IOException {
    readFixed(readInt(), into);
  }

  void readFixed(int count, ByteSlice into) throws IOException {
    if (count < 0 || count > remaining()) {
      throw new IOException("a value runs past the end of its block");
    }
    into.point(data, position, count);
    position += count;
  }

  void skip(long count) throws IOException {
    if (count < 0 || count > remaining()) {
      throw new EOFException();
    }
    position += (int) count;
  }

  /** The size of an array's next run of items, 0 at its end. */
  long readItemCount() throws IOException {
    long count = readLong();
    if (count < 0) {
      readLong();
      count = -count;
    }
    if (count < 0 || count > remaining()) {
      throw new IOException("an array runs past the end of its block");
    }
    return count;
  }

  /** Steps over the next bytes if they are these. */
  boolean skipIfNext(byte[] expected) {
    boolean same =
        expected.length <= remaining()
            && Arrays.equals(
                data, position, position + expected.length, expected, 0, expected.length);
    if (same) {
      position += expected.length;
    }
    return same;
  }

  /** A copy of what was read since {@link #remaining()} had the given value. */
  byte[] readSince(int remainingBefore) {
    return Arrays.copyOfRange(data, length - remainingBefore, position);
  }

  private long readVarint(int maxBits) throws IOException {
    long bits = 0;
    int at = position;
    for (int shift = 0; shift < maxBits; shift += 7) {
      if (at == length) {
        throw new EOFException();
      }
      byte next = data[at++];
      bits |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        position = at;
        return bits;
      }
    }
    throw new IOException("Invalid " + (maxBits == INT_BITS ? "int" : "long") + " encoding");
  }
}
