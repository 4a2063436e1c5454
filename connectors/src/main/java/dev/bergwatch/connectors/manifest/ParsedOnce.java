package dev.bergwatch.connectors.manifest;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Remembers what the schemas in file headers parse to. A table's manifests all repeat the same few,
 * and parsing one costs more than reading a small manifest. Safe for any thread.
 */
final class ParsedOnce<T> {
  /** The total length of the texts that are kept; the least recently used go first. */
  private static final int MAX_CHARACTERS = 1 << 20;

  private final Function<String, T> parser;
  private final Map<String, T> parsed = new LinkedHashMap<>(16, 0.75f, true);
  private long characters;

  ParsedOnce(Function<String, T> parser) {
    this.parser = parser;
  }

  synchronized T get(String text) {
    T value = parsed.get(text);
    if (value == null) {
      value = parser.apply(text);
      parsed.put(text, value);
      characters += text.length();
      for (Iterator<String> oldest = parsed.keySet().iterator(); characters > MAX_CHARACTERS; ) {
        characters -= oldest.next().length();
        oldest.remove();
      }
    }
    return value;
  }
}
