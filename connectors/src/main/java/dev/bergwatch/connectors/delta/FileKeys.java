package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ManifestEntry;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * A multiset of files, each held as 96 bits of a SHA-256 and known by the order in which it was
 * added. Two different files are never expected to collide.
 */
final class FileKeys {
  static final int BYTES_PER_FILE = 20;

  private static final int NONE = -1;

  private final MessageDigest sha = sha256();
  private long[] highs = new long[64];
  private int[] lows = new int[64];
  private int[] next = new int[64];
  private int[] buckets = {};
  private int size;

  int size() {
    return size;
  }

  void add(ManifestEntry file) {
    if (size == highs.length) {
      highs = Arrays.copyOf(highs, 2 * size);
      lows = Arrays.copyOf(lows, 2 * size);
    }
    ByteBuffer hash = hash(file);
    highs[size] = hash.getLong();
    lows[size++] = hash.getInt();
  }

  /** Ends the adding, and makes the files ready to be taken. */
  void index() {
    next = new int[size];
    buckets = new int[highs.length];
    Arrays.fill(buckets, NONE);
    for (int at = size - 1; at >= 0; at--) {
      int bucket = bucket(highs[at]);
      next[at] = buckets[bucket];
      buckets[bucket] = at;
    }
  }

  /** Takes out one copy of the file and returns its number, or -1 if none is left. */
  int take(ManifestEntry file) {
    ByteBuffer hash = hash(file);
    long high = hash.getLong();
    int low = hash.getInt();
    int bucket = bucket(high);
    for (int before = NONE, at = buckets[bucket]; at != NONE; before = at, at = next[at]) {
      if (highs[at] == high && lows[at] == low) {
        if (before == NONE) {
          buckets[bucket] = next[at];
        } else {
          next[before] = next[at];
        }
        return at;
      }
    }
    return NONE;
  }

  void clear() {
    size = 0;
  }

  private int bucket(long high) {
    return (int) high & (buckets.length - 1);
  }

  private ByteBuffer hash(ManifestEntry file) {
    file.identify(sha);
    return ByteBuffer.wrap(sha.digest());
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
