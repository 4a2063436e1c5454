package dev.bergwatch.job.benchmarks;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Table;

/** The requests of one kind that a stand-in has had: how many, for which tables, and how fast. */
final class Requests {
  private static final int WINDOW_SECONDS = 10;

  private final Map<String, Long> byTable = new HashMap<>();
  private final Deque<Long> windowNanos = new ArrayDeque<>();
  private long count;
  private int peak;

  synchronized void add() {
    long now = System.nanoTime();
    windowNanos.add(now);
    while (now - windowNanos.element() > TimeUnit.SECONDS.toNanos(WINDOW_SECONDS)) {
      windowNanos.remove();
    }
    peak = Math.max(peak, windowNanos.size());
    count++;
  }

  /** The file tells the table, whose location is what comes before its metadata folder. */
  synchronized void addFor(String file) {
    add();
    byTable.merge(file.substring(0, Math.max(0, file.lastIndexOf("/metadata/"))), 1L, Long::sum);
  }

  synchronized long count() {
    return count;
  }

  synchronized long countExcept(List<Table> tables) {
    return count
        - tables.stream().mapToLong(each -> byTable.getOrDefault(each.location(), 0L)).sum();
  }

  /** In the busiest 10 seconds. */
  synchronized double peakPerSecond() {
    return (double) peak / WINDOW_SECONDS;
  }

  synchronized void forget() {
    byTable.clear();
    windowNanos.clear();
    count = 0;
    peak = 0;
  }
}
