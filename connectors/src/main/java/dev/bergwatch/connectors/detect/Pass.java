package dev.bergwatch.connectors.detect;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.policy.TableFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One sweep under way. What it finds is remembered only when it finishes. */
final class Pass {
  private final Pointers known;
  private final int number;
  private final boolean all;
  private final Set<String> asked = new HashSet<>();

  /** By key, the pointer to hint at, or null for a table that has gone. */
  private final Map<String, @Nullable String> found = new LinkedHashMap<>();

  private int seen;
  private int requests;

  Pass(Pointers known, boolean all, Set<TableName> alsoThese) {
    this.known = known;
    this.number = known.nextPass();
    this.all = all;
    for (TableName name : alsoThese) {
      String key = Pointers.key(name.parts());
      // One that is not known is new if it exists, and is hinted at for that reason.
      if (name.catalog().equals(known.catalog()) && known.get(key) != null) {
        asked.add(key);
      }
    }
  }

  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The sweep was interrupted");
    }
  }

  String catalog() {
    return known.catalog();
  }

  TableFilter filter() {
    return known.filter();
  }

  boolean isForAll() {
    return all;
  }

  /** The known tables that need a hint even if they have not moved. */
  List<TableName> asked() {
    return asked.stream().map(known::name).toList();
  }

  boolean wants(String key) {
    return known.get(key) != null || known.wants(key, number);
  }

  /** Comes before each request to the catalog. */
  void countRequest() {
    stopIfInterrupted();
    requests++;
  }

  /** Notes what a name points at now: null if it is no table, or a table without a pointer. */
  void see(String key, @Nullable String pointer) {
    stopIfInterrupted();
    Pointers.Entry entry = known.get(key);
    if (entry == null && !known.wants(key, number)) {
      return;
    }
    boolean repeated = found.containsKey(key);
    if (!repeated && (entry == null || entry.pass != number) && ++seen > Pointers.MAX_TABLES) {
      throw new TooManyTables();
    }
    if (entry != null) {
      entry.pass = number;
    }
    if (entry == null
        || pointer == null
        || repeated
        || all
        || entry.hash != Pointers.hash(pointer)
        || asked.contains(key)) {
      found.put(key, pointer);
    }
  }

  /**
   * @param whole whether the whole catalog was read, so that a table which was not seen has gone
   */
  Sweep finish(boolean whole) {
    List<Hint> hints = new ArrayList<>();
    if (whole) {
      known.removeUnseen(number).forEach(key -> hints.add(Hint.of(known.name(key), null)));
    } else if (known.size() > Pointers.MAX_TABLES) {
      throw new TooManyTables();
    }
    found.forEach(
        (key, pointer) -> {
          if (pointer != null) {
            known.put(key, pointer, number);
          }
          if (pointer != null || known.remove(key)) {
            hints.add(Hint.of(known.name(key), pointer));
          }
        });
    return new Sweep(hints, requests, known.size());
  }

  /** Fails the whole sweep, and not just the database that was being read. */
  @SuppressWarnings("serial") // Never shipped.
  static final class TooManyTables extends RuntimeException {
    TooManyTables() {
      super("Cannot sweep more than " + Pointers.MAX_TABLES + " tables. Narrow watch.include");
    }
  }
}
