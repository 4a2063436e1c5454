package dev.bergwatch.model.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** UTF-8 text that grows in one reused array, so that writing a value allocates nothing. */
public final class TextBuffer {
  private static final byte[] HEX = utf8("0123456789abcdef");
  private static final int LONGEST_NUMBER = 20;

  private byte[] bytes = new byte[128];
  private int length;

  /** Encodes text that will be appended many times. */
  public static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  /** The backing array, valid up to {@link #length()} and until the next write. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /** Drops everything after the first {@code kept} bytes. */
  public void truncate(int kept) {
    length = kept;
  }

  public TextBuffer append(char ascii) {
    reserve(1);
    bytes[length++] = (byte) ascii;
    return this;
  }

  public TextBuffer append(String text) {
    return append(utf8(text));
  }

  public TextBuffer append(byte[] text) {
    return append(text, 0, text.length);
  }

  public TextBuffer append(byte[] text, int offset, int count) {
    reserve(count);
    System.arraycopy(text, offset, bytes, length, count);
    length += count;
    return this;
  }

  public TextBuffer number(long value) {
    reserve(LONGEST_NUMBER);
    length = NumberOutput.outputLong(value, bytes, length);
    return this;
  }

  /** Appends a value that is not negative as exactly {@code width} digits. */
  TextBuffer digits(long value, int width) {
    reserve(width);
    long rest = value;
    for (int at = length + width - 1; at >= length; at--) {
      bytes[at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    length += width;
    return this;
  }

  /** Appends a separator and a value from 0 to 99, as dates and times are made of. */
  TextBuffer pair(char separator, int value) {
    reserve(3);
    bytes[length] = (byte) separator;
    bytes[length + 1] = (byte) ('0' + value / 10);
    bytes[length + 2] = (byte) ('0' + value % 10);
    length += 3;
    return this;
  }

  public TextBuffer hex(byte[] data, int offset, int count) {
    reserve(2 * count);
    for (int i = offset; i < offset + count; i++) {
      bytes[length++] = HEX[(data[i] >> 4) & 0xf];
      bytes[length++] = HEX[data[i] & 0xf];
    }
    return this;
  }

  /** Appends text as a JSON string. */
  public TextBuffer quoted(String text) {
    int start = append('"').length;
    return append(text).escapeSince(start).append('"');
  }

  /** Makes what was written from {@code start} on fit between the quotes of a JSON string. */
  TextBuffer escapeSince(int start) {
    int first = start;
    while (first < length && !needsEscape(bytes[first])) {
      first++;
    }
    if (first == length) {
      return this;
    }
    byte[] rest = Arrays.copyOfRange(bytes, first, length);
    length = first;
    for (int i = 0; i < rest.length; i++) {
      if (!needsEscape(rest[i])) {
        append(rest, i, 1);
      } else if (rest[i] < ' ') {
        append("\\u00").hex(rest, i, 1);
      } else {
        append('\\').append(rest, i, 1);
      }
    }
    return this;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, length);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }

  private static boolean needsEscape(byte b) {
    return (b >= 0 && b < ' ') || b == '"' || b == '\\';
  }

  private void reserve(int more) {
    if (more > bytes.length - length) {
      grow(more);
    }
  }

  /** Apart from {@link #reserve}, so that the compiler inlines that everywhere. */
  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, Math.addExact(length, more)));
  }
}
