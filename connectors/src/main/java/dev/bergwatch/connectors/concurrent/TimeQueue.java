package dev.bergwatch.connectors.concurrent;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Ids in the order of a time that each has. For one thread. */
public final class TimeQueue {
  private final Map<String, Entry> byId = new HashMap<>();
  private final TreeSet<Entry> byTime =
      new TreeSet<>(Comparator.comparingLong(Entry::timeMs).thenComparing(Entry::id));

  public record Entry(long timeMs, String id) {}

  public void put(String id, long timeMs) {
    remove(id);
    byId.put(id, new Entry(timeMs, id));
    byTime.add(byId.get(id));
  }

  /** Returns the time that the id had, or {@link Long#MAX_VALUE}. */
  public long remove(String id) {
    Entry entry = byId.remove(id);
    return entry != null && byTime.remove(entry) ? entry.timeMs() : Long.MAX_VALUE;
  }

  /** {@link Long#MAX_VALUE} if there is none. */
  public long earliestMs() {
    return byTime.isEmpty() ? Long.MAX_VALUE : byTime.first().timeMs();
  }

  public String removeEarliest() {
    String id = byTime.first().id();
    remove(id);
    return id;
  }

  /** Earliest first. */
  public Stream<Entry> stream() {
    return byTime.stream();
  }
}
