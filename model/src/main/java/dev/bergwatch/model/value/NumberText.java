package dev.bergwatch.model.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.stream.LongStream;

/**
 * Numbers in Iceberg's single-value encoding. The length, not the column's type, tells the width: a
 * promoted column keeps the short bounds of its old files.
 */
final class NumberText {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();
  private static final int LONGEST_DECIMAL = 32;
  private static final long MILLION = 1_000_000;

  private NumberText() {}

  static boolean isWord(int length) {
    return length == Integer.BYTES || length == Long.BYTES;
  }

  /** Reads a little-endian integer of 4 or 8 bytes. */
  static long word(byte[] data, int offset, int length) {
    return length == Integer.BYTES ? (int) INT.get(data, offset) : (long) LONG.get(data, offset);
  }

  /** Writes the shortest text that reads back as the same value. */
  static void floating(long bits, int length, boolean asDouble, TextBuffer out) {
    if (length == Long.BYTES) {
      floating(Double.longBitsToDouble(bits), out);
    } else if (asDouble) {
      floating(Float.intBitsToFloat((int) bits), out);
    } else {
      out.append(NumberOutput.toString(Float.intBitsToFloat((int) bits), true));
    }
  }

  /**
   * Prices and the like are whole millionths. No two decimals of up to 15 digits read as the same
   * double, so theirs is the shortest.
   */
  private static void floating(double value, TextBuffer out) {
    double size = Math.abs(value);
    long millionths = (long) (size * MILLION + 0.5);
    // Outside this range, Java writes an exponent.
    if (size < 1e-3 || size >= 1e7 || millionths / (double) MILLION != size) {
      out.append(NumberOutput.toString(value, true));
      return;
    }
    if (value < 0) {
      out.append('-');
    }
    int shortest = out.number(millionths / MILLION).append('.').length() + 1;
    out.digits(millionths % MILLION, 6);
    while (out.length() > shortest && out.array()[out.length() - 1] == '0') {
      out.truncate(out.length() - 1);
    }
  }

  static boolean decimal(byte[] data, int offset, int length, int scale, TextBuffer out) {
    if (length == 0 || length > LONGEST_DECIMAL) {
      return false;
    }
    if (length >= Long.BYTES || scale <= 0 || scale >= POWERS_OF_TEN.length) {
      out.append(new BigDecimal(new BigInteger(data, offset, length), scale).toPlainString());
      return true;
    }
    long unscaled = data[offset];
    for (int i = 1; i < length; i++) {
      unscaled = (unscaled << 8) | (data[offset + i] & 0xff);
    }
    if (unscaled < 0) {
      out.append('-');
      unscaled = -unscaled;
    }
    long unit = POWERS_OF_TEN[scale];
    out.number(unscaled / unit).append('.').digits(unscaled % unit, scale);
    return true;
  }

  /** A corner of a geometry's bounding box, as well-known text: x, y, then z and m if present. */
  static boolean point(byte[] data, int offset, int length, TextBuffer out) {
    if (length != 16 && length != 24 && length != 32) {
      return false;
    }
    boolean m = length == 32;
    boolean z =
        length > 16 && !Double.isNaN(Double.longBitsToDouble(word(data, offset + 16, Long.BYTES)));
    out.append("POINT ").append(z ? "Z" : "").append(m ? "M" : "").append(z || m ? " (" : "(");
    for (int axis = 0; axis < length / Long.BYTES; axis++) {
      if (axis != 2 || z) {
        out.append(axis == 0 ? "" : " ");
        floating(word(data, offset + axis * Long.BYTES, Long.BYTES), Long.BYTES, true, out);
      }
    }
    out.append(')');
    return true;
  }
}
