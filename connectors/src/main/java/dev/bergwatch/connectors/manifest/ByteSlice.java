package dev.bergwatch.connectors.manifest;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Bytes inside an array that belongs to someone else, valid until the reader moves on. */
final class ByteSlice {
  private static final byte[] NONE = {};

  byte[] data = NONE;
  int offset;
  int length = -1;

  private byte[] word = NONE;

  boolean present() {
    return length >= 0;
  }

  void clear() {
    length = -1;
  }

  void point(byte[] array, int start, int count) {
    data = array;
    offset = start;
    length = count;
  }

  /** Holds a number as Iceberg encodes a bound, so that one decoder serves both. */
  void setLittleEndian(long value, int width) {
    if (word.length == 0) {
      word = new byte[Long.BYTES];
    }
    for (int i = 0; i < width; i++) {
      word[i] = (byte) (value >>> (8 * i));
    }
    point(word, 0, width);
  }

  boolean holds(byte[] other) {
    return present() && Arrays.equals(data, offset, offset + length, other, 0, other.length);
  }

  byte[] copy() {
    return Arrays.copyOfRange(data, offset, offset + length);
  }

  String text() {
    return new String(data, offset, length, StandardCharsets.UTF_8);
  }
}
