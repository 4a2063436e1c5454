package dev.bergwatch.model.digest;

import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Distinct snapshot ids in order, and the place of each. Every version looks each id up several
 * times, so many ids get a hash table.
 */
final class SortedIds {
  private static final int MIN_HASHED = 256;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private final long[] ids;

  /** Each slot has a place plus one, or 0. At least half are free. Empty for few ids. */
  private final int[] slots;

  private SortedIds(long[] ids) {
    this.ids = ids;
    this.slots = new int[ids.length < MIN_HASHED ? 0 : 4 * Integer.highestOneBit(ids.length)];
    for (int i = 0; i < ids.length && slots.length > 0; i++) {
      slots[slotOf(ids[i])] = i + 1;
    }
  }

  static SortedIds of(LongStream unordered) {
    long[] ids = unordered.toArray();
    Arrays.sort(ids);
    int size = 0;
    for (long id : ids) {
      if (size == 0 || ids[size - 1] != id) {
        ids[size++] = id;
      }
    }
    return new SortedIds(size == ids.length ? ids : Arrays.copyOf(ids, size));
  }

  int size() {
    return ids.length;
  }

  long get(int index) {
    return ids[index];
  }

  LongStream stream() {
    return Arrays.stream(ids);
  }

  /** Negative for an id that is not here. */
  int indexOf(long id) {
    return slots.length == 0 ? Arrays.binarySearch(ids, id) : slots[slotOf(id)] - 1;
  }

  /** The places of one id in two lists. */
  interface Shared {
    void at(int here, int there);
  }

  /** Returns how many there are. */
  int forEachShared(SortedIds other, Shared action) {
    int count = 0;
    for (int here = 0, there = 0; here < ids.length && there < other.ids.length; ) {
      if (ids[here] == other.ids[there]) {
        action.at(here++, there++);
        count++;
      } else if (ids[here] < other.ids[there]) {
        here++;
      } else {
        there++;
      }
    }
    return count;
  }

  boolean containsAll(SortedIds other) {
    return forEachShared(other, (here, there) -> {}) == other.size();
  }

  /** The slot that has the id, or the free one that would. */
  private int slotOf(long id) {
    int mask = slots.length - 1;
    int slot = (int) ((id * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
    while (slots[slot] != 0 && ids[slots[slot] - 1] != id) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
