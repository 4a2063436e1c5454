package dev.bergwatch.console.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.console.query.BadQueryException;
import dev.bergwatch.console.query.Paging;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request's query parameters. They are trimmed, and an empty one is absent, as a form sends it.
 */
public final class Params {
  private static final int MAX_LIMIT = 1000;

  private final String path;
  private final Map<String, String> values = new TreeMap<>();
  private final Instant now;

  Params(String path, Map<String, List<String>> sent, Instant now) {
    this.path = path;
    this.now = now;
    sent.forEach(
        (name, all) -> {
          String value = String.join(",", all).strip();
          if (!value.isEmpty()) {
            values.put(name, value);
          }
        });
  }

  /** As it was typed, for a form's field; empty if it is absent. */
  public String typed(String name) {
    return values.getOrDefault(name, "");
  }

  public boolean has(String... names) {
    return Stream.of(names).anyMatch(values::containsKey);
  }

  /** This view's address with parameters changed, given as name and value; null removes one. */
  public String with(@Nullable String... changes) {
    return at(path, changes);
  }

  /** The same, for another path. A cursor belongs to one list, and is kept by none. */
  public String at(String otherPath, @Nullable String... changes) {
    Map<String, String> changed = new TreeMap<>(values);
    changed.remove("cursor");
    for (int i = 0; i < changes.length; i += 2) {
      String value = changes[i + 1];
      changed.compute(changes[i], (name, old) -> value);
    }
    return Links.withQuery(otherPath, changed);
  }

  @Nullable String text(String name) {
    return values.get(name);
  }

  /** The items of a parameter that is repeated, or has commas. */
  List<String> list(String name) {
    return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(typed(name));
  }

  <T> @Nullable T parsed(String name, Function<String, T> parser) {
    String text = values.get(name);
    try {
      return text == null ? null : parser.apply(text);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new BadQueryException(name + ": " + e.getMessage() + ".");
    }
  }

  <E extends Enum<E>> E choice(String name, E otherwise) {
    return requireNonNullElse(
        parsed(name, text -> Values.choice(text, otherwise.getDeclaringClass())), otherwise);
  }

  /** A time, or how long ago. */
  @Nullable Instant time(String name) {
    return parsed(
        name,
        text -> {
          try {
            return text.matches("\\d{4}-.*|\\d{12,}")
                ? Values.time(text)
                : now.minus(Values.duration(text));
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                "expected a time such as 2026-01-31 12:00, or how long ago, such as 30d", e);
          }
        });
  }

  Paging paging(int usualLimit) {
    return new Paging(
        text("cursor"),
        requireNonNullElse(
            parsed("limit", text -> (int) Values.whole(text, 1, MAX_LIMIT)), usualLimit));
  }
}
