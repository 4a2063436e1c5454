package dev.bergwatch.connectors.metadata;

import java.util.Arrays;
import java.util.List;

/**
 * One of a version's lists, with the place in the text that each element was parsed from.
 * Immutable.
 *
 * @param starts where each element begins
 * @param ends where each ends, exclusive
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record ParsedList<T>(byte[] text, int[] starts, int[] ends, List<T> elements) {
  static <T> ParsedList<T> empty() {
    return new ParsedList<>(new byte[0], new int[0], new int[0], List.of());
  }

  int size() {
    return starts.length;
  }

  int lengthOf(int index) {
    return ends[index] - starts[index];
  }

  /** Whether another text has this very element at an offset. */
  boolean occursIn(byte[] other, int offset, int index) {
    int end = Math.min(other.length, offset + lengthOf(index));
    return Arrays.equals(text, starts[index], ends[index], other, offset, end);
  }
}
