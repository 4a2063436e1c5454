package dev.bergwatch.model.value;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Compares a column's bounds without decoding them. As in {@link NumberText}, the length tells the
 * width, since a promoted column keeps the bounds of its old files.
 */
public enum BoundOrder {
  INTEGER,
  MICROS,
  NANOS,
  FLOATING,
  DECIMAL,
  BYTES,
  /** Of geometries and variants, whose bounds are not one value, and of unknown types. */
  NONE;

  public static BoundOrder of(@Nullable Type type) {
    return switch (type == null ? Type.TypeID.UNKNOWN : type.typeId()) {
      case INTEGER, LONG, DATE, TIME -> INTEGER;
      case TIMESTAMP -> MICROS;
      case TIMESTAMP_NANO -> NANOS;
      case FLOAT, DOUBLE -> FLOATING;
      case DECIMAL -> DECIMAL;
      case BOOLEAN, STRING, UUID, FIXED, BINARY -> BYTES;
      default -> NONE;
    };
  }

  /** False for a bound that has no place in the order, such as the NaN of an old writer. */
  public boolean orders(byte[] data, int offset, int length) {
    return switch (this) {
      case INTEGER, MICROS, NANOS -> NumberText.isWord(length);
      case FLOATING -> NumberText.isWord(length) && !Double.isNaN(floating(data, offset, length));
      case DECIMAL -> length > 0;
      case BYTES -> true;
      case NONE -> false;
    };
  }

  /** Compares a slice with a whole array. The order must have a place for both. */
  public int compare(byte[] data, int offset, int length, byte[] other) {
    return switch (this) {
      case INTEGER, MICROS, NANOS ->
          Long.compare(integer(data, offset, length), integer(other, 0, other.length));
      case FLOATING ->
          Double.compare(floating(data, offset, length), floating(other, 0, other.length));
      case DECIMAL -> compareTwosComplement(data, offset, length, other);
      case BYTES, NONE ->
          Arrays.compareUnsigned(data, offset, offset + length, other, 0, other.length);
    };
  }

  private long integer(byte[] data, int offset, int length) {
    long value = NumberText.word(data, offset, length);
    if (this == INTEGER || length == Long.BYTES) {
      return value;
    }
    // Written while the column was a date.
    return this == MICROS ? TimeUnit.DAYS.toMicros(value) : TimeUnit.DAYS.toNanos(value);
  }

  private static double floating(byte[] data, int offset, int length) {
    long bits = NumberText.word(data, offset, length);
    return length == Long.BYTES ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
  }

  private static int compareTwosComplement(byte[] data, int offset, int length, byte[] other) {
    int width = Math.max(length, other.length);
    for (int i = 0; i < width; i++) {
      byte left = extended(data, offset, i - (width - length));
      byte right = extended(other, 0, i - (width - other.length));
      if (left != right) {
        return i == 0 ? Byte.compare(left, right) : Byte.compareUnsigned(left, right);
      }
    }
    return 0;
  }

  /** A negative index is before the number's first byte, where its sign repeats. */
  private static byte extended(byte[] data, int offset, int index) {
    return index < 0 ? (byte) (data[offset] >> 7) : data[offset + index];
  }
}
