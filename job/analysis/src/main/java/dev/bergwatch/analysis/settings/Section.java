package dev.bergwatch.analysis.settings;

import dev.bergwatch.model.policy.Glob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * One mapping of the configuration file, read by type.
 *
 * <p>No reader throws. A bad value is noted with its line and the default is returned, so that one
 * pass finds every problem. A key that nobody asks for is reported as unknown: ask for each setting
 * whether or not it will be used. A key without a value counts as absent.
 */
public final class Section {
  private final ConfigDocument document;
  private final String path;
  private final int line;
  private final Map<String, NodeTuple> entries;
  private final boolean present;
  private final boolean usable;
  private final Set<String> asked = new LinkedHashSet<>();
  private final Map<String, Section> children = new HashMap<>();

  Section(
      ConfigDocument document,
      String path,
      int line,
      Map<String, NodeTuple> entries,
      boolean present,
      boolean usable) {
    this.document = document;
    this.path = path;
    this.line = line;
    this.entries = entries;
    this.present = present;
    this.usable = usable;
  }

  /**
   * Reads YAML text as one section.
   *
   * @throws ConfigException with every problem that the reader or its unknown keys gave
   */
  public static <T> T read(String yaml, Function<Section, T> reader) {
    return new ConfigDocument("configuration", false).read(yaml, reader);
  }

  /** Whether the file names this section, even with nothing in it. */
  public boolean present() {
    return present;
  }

  public boolean has(String key) {
    return value(key) != null;
  }

  /** Whether the key holds a mapping, for a setting with a short and a long form. */
  public boolean hasSection(String key) {
    return value(key) instanceof MappingNode;
  }

  /** The keys as written, for a section whose names the user chooses. */
  public List<String> keys() {
    return List.copyOf(entries.keySet());
  }

  /** The mapping under the key; an empty one if it is absent. */
  public Section section(String key) {
    asked.add(key);
    NodeTuple entry = entries.get(key);
    return children.computeIfAbsent(
        key,
        unused ->
            document.section(pathOf(key), line(key), entry == null ? null : entry.getValueNode()));
  }

  /** A list of mappings. One mapping reads as a list of one. */
  public List<Section> sections(String key) {
    List<Section> sections = new ArrayList<>();
    for (Node item : items(key)) {
      String name = "[" + sections.size() + "]";
      sections.add(
          children.computeIfAbsent(
              key + name, unused -> document.section(pathOf(key) + name, Yaml.line(item), item)));
    }
    return sections;
  }

  /**
   * The value as the parser reads it; null if it is absent or wrong.
   *
   * @param parser throws {@link IllegalArgumentException} with words such as "expected a URL"
   */
  public <T> @Nullable T optional(String key, Function<String, T> parser) {
    document.declare(pathOf(key), "");
    Node node = value(key);
    return node == null ? null : parse(key, node, parser);
  }

  /** As {@link #optional}, with a default. */
  public <T> T parsed(String key, Function<String, T> parser, T otherwise) {
    document.declare(pathOf(key), otherwise);
    T value = optional(key, parser);
    return value == null ? otherwise : value;
  }

  /** A list, each item as the parser reads it. One value reads as a list of one. */
  public <T> List<T> list(String key, Function<String, T> parser, List<T> otherwise) {
    document.declare(pathOf(key), otherwise);
    List<T> values = new ArrayList<>();
    for (Node item : items(key)) {
      T value = parse(key, item, parser);
      if (value != null) {
        values.add(value);
      }
    }
    return has(key) ? List.copyOf(values) : otherwise;
  }

  /** As {@link #parsed}, with a problem noted if the key is missing. */
  public <T> T required(String key, Function<String, T> parser, T standIn) {
    require(key);
    return parsed(key, parser, standIn);
  }

  /** Text as written: a secret's reference stays a reference. */
  public String text(String key, String otherwise) {
    return parsed(key, Function.identity(), otherwise);
  }

  public @Nullable String optionalText(String key) {
    return optional(key, Function.identity());
  }

  /** The text; empty, with a problem noted, if it is missing. */
  public String requiredText(String key) {
    return required(key, Function.identity(), "");
  }

  public List<String> texts(String key, List<String> otherwise) {
    return list(key, Function.identity(), otherwise);
  }

  public List<Glob> globs(String key, List<Glob> otherwise) {
    return list(key, text -> new Glob(text.strip()), otherwise);
  }

  /** Globs over tables, which are held against the catalogs once all are read. */
  public List<Glob> tables(String key, List<Glob> otherwise) {
    List<Glob> globs = globs(key, otherwise);
    if (has(key)) {
      globs.forEach(glob -> document.note(new TableGlob(glob, pathOf(key), line(key))));
      if (globs.isEmpty() && !key.equals("exclude")) {
        noEffect("its list of " + key + " is empty. Name some, or remove it.");
      }
    }
    return globs;
  }

  public boolean flag(String key, boolean otherwise) {
    return parsed(key, Values::flag, otherwise);
  }

  public int integer(String key, int otherwise, int min, int max) {
    return parsed(key, text -> (int) Values.whole(text, min, max), otherwise);
  }

  public double decimal(String key, double otherwise, double min, double max) {
    return parsed(key, text -> Values.decimal(text, min, max), otherwise);
  }

  /** A duration, which may be zero. */
  public Duration duration(String key, Duration otherwise) {
    return parsed(key, Values::duration, otherwise);
  }

  /** A duration of at least a millisecond. */
  public Duration interval(String key, Duration otherwise) {
    return parsed(key, Values::interval, otherwise);
  }

  /** A constant, written in lower case with dashes. */
  public <E extends Enum<E>> E choice(String key, E otherwise) {
    return parsed(key, text -> Values.choice(text, otherwise.getDeclaringClass()), otherwise);
  }

  /** Every entry as text, for another library. Nested names are joined by dots, lists by commas. */
  public Map<String, String> properties() {
    return properties(key -> true);
  }

  /** As {@link #properties()}, for the chosen keys only. */
  public Map<String, String> properties(Predicate<String> chosen) {
    Map<String, String> properties = new LinkedHashMap<>();
    keys().stream().filter(chosen).forEach(key -> flatten(key, key, properties, 0));
    return properties;
  }

  /** Notes a problem if the key is missing. */
  public void require(String key) {
    document.declare(pathOf(key), "");
    if (!has(key) && usable) {
      document.problem(line(key), path, key + " is missing. Add it.");
    }
  }

  /** Notes a problem on the key's line. The message gives the cause and the fix, and no secret. */
  public void problem(String key, String message) {
    document.problem(line(key), pathOf(key), message);
  }

  /** Notes a problem of the section as a whole. */
  public void problem(String message) {
    document.problem(line, path, message);
  }

  /**
   * Notes a setting that is valid and does nothing. It is a warning, since earlier releases took
   * it.
   */
  public void noEffect(String key, String why) {
    document.noEffect(line(key), pathOf(key), why);
  }

  /** The same, for the section as a whole. */
  public void noEffect(String why) {
    document.noEffect(line, path, why);
  }

  /** The same, for each of the keys that is set. */
  public void noEffectOf(List<String> keys, String why) {
    keys.stream().filter(entries::containsKey).forEach(key -> noEffect(key, why));
  }

  public ConfigDocument document() {
    return document;
  }

  /** The key's line, or the section's if the key is absent. */
  public int line(String key) {
    NodeTuple entry = entries.get(key);
    return entry == null ? line : Yaml.line(entry.getKeyNode());
  }

  void reportUnknownKeys() {
    List<String> known =
        asked.stream().filter(key -> !key.contains(".") || !entries.containsKey(key)).toList();
    for (String key : entries.keySet()) {
      if (asked.contains(key)) {
        continue;
      }
      String head = key.replaceFirst("(?s)\\..*", "");
      String advice =
          children.containsKey(head)
              ? "Indent it under " + head + ": instead of using a dot."
              : known.isEmpty() ? "Remove it." : Spelling.advice(key, known);
      problem(key, "unknown setting. " + advice);
    }
  }

  private @Nullable Node value(String key) {
    asked.add(key);
    NodeTuple entry = entries.get(key);
    return entry == null || Yaml.isNull(entry.getValueNode()) ? null : entry.getValueNode();
  }

  private List<Node> items(String key) {
    Node node = value(key);
    return node == null ? List.of() : ConfigDocument.items(node);
  }

  private <T> @Nullable T parse(String key, Node node, Function<String, T> parser) {
    String text = document.text(pathOf(key), node);
    try {
      return text == null ? null : parser.apply(text);
    } catch (IllegalArgumentException e) {
      String why = String.valueOf(e.getMessage());
      document.problem(
          Yaml.line(node), pathOf(key), why.endsWith(".") || why.endsWith("?") ? why : why + ".");
      return null;
    }
  }

  private void flatten(String key, String name, Map<String, String> properties, int depth) {
    if (hasSection(key) && depth < ConfigDocument.MAX_DEPTH) {
      Section nested = section(key);
      nested
          .keys()
          .forEach(inner -> nested.flatten(inner, name + "." + inner, properties, depth + 1));
    } else if (!has(key)) {
      problem(key, "has no value. Give it one (\"\" for empty text), or remove it.");
    } else {
      String joined =
          items(key).stream()
              .map(item -> document.text(pathOf(key), item))
              .collect(Collectors.joining(","));
      if (properties.put(name, joined) != null) {
        problem(key, "is set twice, nested and with dots. Keep one.");
      }
    }
  }

  private String pathOf(String key) {
    return (path.isEmpty() ? "" : path + ".") + ConfigDocument.shownKey(key);
  }
}
