package dev.bergwatch.connectors.detect;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.policy.TableFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the last sweep saw: for each table a hash of its pointer, under its name as one string. A
 * table that has not moved costs a sweep one look-up and that hash.
 */
final class Pointers {
  /** Joins a name's parts in a key. Iceberg allows it in no namespace, where a dot may be. */
  static final char SEPARATOR = '\0';

  /** With more wanted tables than this, every sweep fails. */
  static final int MAX_TABLES = 1_000_000;

  /** Beyond so many, a table that is not wanted meets the globs again at each sweep. */
  static final int MAX_UNWANTED = 250_000;

  private final String catalog;
  private final TableFilter filter;
  private final Map<String, Entry> wanted = new HashMap<>();
  private final Map<String, Entry> unwanted = new HashMap<>();
  private int passes;

  /** A table's pointer, and the last pass to see the table, even if that pass then failed. */
  static final class Entry {
    long hash;
    int pass;
  }

  Pointers(String catalog, TableFilter filter) {
    this.catalog = catalog;
    this.filter = filter;
  }

  static String key(List<String> parts) {
    return String.join(String.valueOf(SEPARATOR), parts);
  }

  /** 64 bits, since a move between two pointers of one hash would go unseen. */
  static long hash(String pointer) {
    long hash = pointer.length();
    for (int i = 0; i < pointer.length(); i++) {
      hash = Long.rotateLeft((hash ^ pointer.charAt(i)) * 0x9E3779B97F4A7C15L, 29);
    }
    return hash;
  }

  String catalog() {
    return catalog;
  }

  TableFilter filter() {
    return filter;
  }

  TableName name(String key) {
    return new TableName(catalog, List.of(key.split(String.valueOf(SEPARATOR), -1)));
  }

  int nextPass() {
    return ++passes;
  }

  int size() {
    return wanted.size();
  }

  @Nullable Entry get(String key) {
    return wanted.get(key);
  }

  /** No listing has a table outside every namespace, so such a one is never wanted. */
  boolean wants(String key, int pass) {
    Entry refused = unwanted.get(key);
    if (refused == null) {
      if (key.indexOf(SEPARATOR) > 0
          && filter.matches(catalog + "." + key.replace(SEPARATOR, '.'))) {
        return true;
      }
      refused = new Entry();
      if (unwanted.size() < MAX_UNWANTED) {
        unwanted.put(key, refused);
      }
    }
    refused.pass = pass;
    return false;
  }

  void put(String key, String pointer, int pass) {
    Entry entry = wanted.computeIfAbsent(key, absent -> new Entry());
    entry.hash = hash(pointer);
    entry.pass = pass;
  }

  boolean remove(String key) {
    return wanted.remove(key) != null;
  }

  /** Forgets the tables that a pass over the whole catalog did not see, and gives the wanted. */
  List<String> removeUnseen(int pass) {
    unwanted.values().removeIf(entry -> entry.pass != pass);
    List<String> unseen =
        wanted.entrySet().stream()
            .filter(table -> table.getValue().pass != pass)
            .map(Map.Entry::getKey)
            .toList();
    unseen.forEach(wanted::remove);
    return unseen;
  }
}
