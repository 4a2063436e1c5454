package dev.bergwatch.analysis.settings;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** One reading of one file: what its sections have asked for, and the problems they found. */
public final class ConfigDocument {
  static final int MAX_DEPTH = 6;

  private final String file;
  private final boolean resolvesReferences;
  private final List<Problem> problems = new ArrayList<>();
  private final Set<Problem> warnings = new LinkedHashSet<>();
  private final Set<TableGlob> tableGlobs = new LinkedHashSet<>();
  private final List<Section> sections = new ArrayList<>();
  private final Map<String, Object> defaults = new LinkedHashMap<>();

  ConfigDocument(String file, boolean resolvesReferences) {
    this.file = file;
    this.resolvesReferences = resolvesReferences;
  }

  /**
   * Reads a file as one section.
   *
   * @param resolvesReferences whether each secret reference must resolve in this process
   * @throws ConfigException with every problem in it
   */
  public static <T> T load(Path file, boolean resolvesReferences, Function<Section, T> reader) {
    return new ConfigDocument(file.toString(), resolvesReferences).read(Yaml.read(file), reader);
  }

  /** Every setting that the reader asks for, with its default: what a manual is tested against. */
  public static Map<String, Object> defaults(String yaml, Function<Section, ?> reader) {
    ConfigDocument document = new ConfigDocument("sample", false);
    document.read(yaml, reader);
    return document.defaults;
  }

  /**
   * Gives the reader's result only if neither it nor the check for unknown keys found a problem.
   */
  <T> T read(String text, Function<Section, T> reader) {
    Node root = Yaml.compose(file, text).orElse(null);
    if (root != null && Expansion.isTooLarge(root)) {
      throw new ConfigException(
          file,
          0,
          "Larger than 8 MiB with its aliases and nested names written out. Use fewer aliases, and none inside its own anchor.");
    }
    T result = reader.apply(section("", 0, root));
    sections.forEach(Section::reportUnknownKeys);
    if (!problems.isEmpty()) {
      throw new ConfigException(file, problems);
    }
    return result;
  }

  Section section(String path, int line, @Nullable Node node) {
    Map<String, NodeTuple> entries = new LinkedHashMap<>();
    if (node instanceof MappingNode mapping) {
      collect(path, mapping, entries, 0);
    } else if (node != null && !Yaml.isNull(node)) {
      problem(Yaml.line(node), path, "expected settings, each as name: value.");
    }
    boolean usable = node == null || node instanceof MappingNode || Yaml.isNull(node);
    Section section = new Section(this, path, line, entries, node != null, usable);
    sections.add(section);
    return section;
  }

  /** The node's text, or null after reporting why it has none. */
  @Nullable String text(String path, Node node) {
    if (Yaml.isTagged(node)) {
      problem(Yaml.line(node), path, "put quotes around a value that starts with !.");
    } else if (node instanceof ScalarNode scalar) {
      References.problem(scalar.getValue(), resolvesReferences)
          .ifPresent(why -> problem(Yaml.line(node), path, why));
      return scalar.getValue();
    } else {
      problem(
          Yaml.line(node),
          path,
          "expected one value, not a list or a section. Put quotes around text that starts with [ or {.");
    }
    return null;
  }

  void problem(int line, String path, String message) {
    problems.add(new Problem(line, path.isEmpty() ? message : path + ": " + message));
  }

  void noEffect(int line, String path, String why) {
    warnings.add(new Problem(line, path + ": has no effect: " + why));
  }

  /** The settings that are valid and have no effect, so far, in file order. */
  public List<Problem> warnings() {
    return warnings.stream().sorted(Comparator.comparingInt(Problem::line)).toList();
  }

  void note(TableGlob glob) {
    tableGlobs.add(glob);
  }

  /** Those that have been read so far. */
  public List<TableGlob> tableGlobs() {
    return List.copyOf(tableGlobs);
  }

  /** Warns of the globs that can match nothing, usually for want of the catalog's name. */
  public void checkTableGlobs(Collection<String> catalogs) {
    for (TableGlob each : tableGlobs) {
      if (!catalogs.isEmpty()
          && catalogs.stream().noneMatch(name -> each.glob().mayMatchUnder(name + "."))) {
        noEffect(
            each.line(),
            each.setting(),
            "%s can match no table. Globs cover catalog.namespace.table, as in %s.sales.*"
                .formatted(each.glob(), catalogs.iterator().next()));
      }
    }
  }

  void declare(String path, Object otherwise) {
    defaults.putIfAbsent(path.replaceAll("\\[\\d+]", "[]"), otherwise);
  }

  static List<Node> items(Node node) {
    return node instanceof SequenceNode list ? list.getValue() : List.of(node);
  }

  /** A key up to where it stops looking like one: {@code password=abc} must not be repeated. */
  static String shownKey(String key) {
    return key.replaceFirst("(?s)[:=\\s].*", "...");
  }

  private void collect(
      String path, MappingNode mapping, Map<String, NodeTuple> entries, int depth) {
    Map<String, NodeTuple> merged = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      int line = Yaml.line(entry.getKeyNode());
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        problem(line, path, "a setting's name must be plain text.");
      } else if (key.getValue().equals("<<")) {
        for (Node base : items(entry.getValueNode())) {
          if (base instanceof MappingNode inherited && !base.isRecursive() && depth < MAX_DEPTH) {
            Map<String, NodeTuple> ofBase = new LinkedHashMap<>();
            collect(path, inherited, ofBase, depth + 1);
            ofBase.forEach(merged::putIfAbsent);
          } else {
            problem(line, path, "<< takes the alias of another section.");
          }
        }
      } else {
        NodeTuple first = entries.putIfAbsent(key.getValue(), entry);
        if (first != null) {
          problem(
              line,
              path,
              "%s is already set on line %s. Keep one."
                  .formatted(shownKey(key.getValue()), Yaml.line(first.getKeyNode())));
        }
      }
    }
    merged.forEach(entries::putIfAbsent);
  }
}
