package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one of a version's lists, and steps over the elements that another version has too. */
final class ListReader<T> {
  /** A list in another order would otherwise be searched whole for each of its elements. */
  private static final int MAX_FAILED_SEARCHES = 16;

  private final JsonText json;
  private final byte[] text;
  private final ParsedList<T> other;
  private final IntStream.Builder starts = IntStream.builder();
  private final IntStream.Builder ends = IntStream.builder();

  /** Null for an element that Iceberg has to parse. */
  private final List<@Nullable T> known = new ArrayList<>();

  /** The trees of those, by their place in the list. */
  private final SortedMap<Integer, JsonNode> unknown = new TreeMap<>();

  private int[] startOf = {};
  private int at;
  private int expected;
  private int failedSearches;

  ListReader(JsonText json, ParsedList<T> other) {
    this.json = json;
    this.text = json.bytes();
    this.other = other;
  }

  /** Reads the array at an offset, and returns where it ends. */
  int read(int offset) throws IOException {
    if (at > 0) {
      throw new IOException("A list occurs twice");
    }
    at = offset;
    expect('[');
    if (!skip(']')) {
      do {
        readElement();
      } while (skip(','));
      expect(']');
    }
    startOf = starts.build().toArray();
    return at;
  }

  /** Has the elements that pass the test parsed although they are known. */
  void forget(Predicate<T> test) throws IOException {
    for (int i = 0; i < known.size(); i++) {
      T element = known.get(i);
      if (element != null && test.test(element)) {
        known.set(i, null);
        unknown.put(i, json.objectAt(startOf[i]).tree());
      }
    }
  }

  Collection<JsonNode> unknown() {
    return unknown.values();
  }

  /** The whole list, given what Iceberg made of the {@link #unknown} elements. */
  ParsedList<T> complete(List<T> parsed) {
    if (parsed.size() != unknown.size()) {
      throw new IllegalArgumentException("Iceberg left out elements");
    }
    Iterator<T> next = parsed.iterator();
    List<T> all = new ArrayList<>(known.size());
    known.forEach(element -> all.add(element == null ? next.next() : element));
    return new ParsedList<>(
        text, startOf, ends.build().toArray(), Collections.unmodifiableList(all));
  }

  private void readElement() throws IOException {
    skipSpace();
    starts.add(at);
    int index = find();
    if (index >= 0) {
      known.add(other.elements().get(index));
      at += other.lengthOf(index);
      expected = index + 1;
    } else {
      JsonText.Value value = json.objectAt(at);
      unknown.put(known.size(), value.tree());
      known.add(null);
      at = value.end();
    }
    ends.add(at);
  }

  /** The element's place in the other list, or -1. Those before it there have expired. */
  private int find() {
    int end =
        failedSearches < MAX_FAILED_SEARCHES ? other.size() : Math.min(other.size(), expected + 1);
    for (int index = expected; index < end; index++) {
      if (other.occursIn(text, at, index)) {
        return index;
      }
    }
    failedSearches++;
    return -1;
  }

  private void expect(char symbol) throws IOException {
    if (!skip(symbol)) {
      throw new IOException("Expected " + symbol);
    }
  }

  private boolean skip(char symbol) {
    skipSpace();
    boolean found = at < text.length && text[at] == symbol;
    at += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (at < text.length
        && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t')) {
      at++;
    }
  }
}
