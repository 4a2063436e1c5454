package dev.bergwatch.analysis.settings;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** From a file to YAML's node tree, in which every value is still text and knows its line. */
final class Yaml {
  private static final int MAX_BYTES = 1 << 20;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  private Yaml() {}

  /** Reads UTF-8, or UTF-16 with a byte order mark, which is what PowerShell writes. */
  static String read(Path file) {
    String name = file.toString();
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ConfigException(
            name, 0, "Larger than 1 MiB. Give the path of the YAML configuration.");
      }
      StringWriter text = new StringWriter();
      new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      return text.toString();
    } catch (CharacterCodingException e) {
      throw new ConfigException(name, 0, "Not UTF-8 text. Save the file as UTF-8.");
    } catch (NoSuchFileException e) {
      throw new ConfigException(name, 0, "No such file. Check the path after --config.");
    } catch (AccessDeniedException e) {
      throw new ConfigException(name, 0, "Permission denied. Let this user read the file.");
    } catch (IOException e) {
      throw new ConfigException(
          name, 0, "Cannot be read (" + e.getMessage() + "). Give the path of a YAML file.");
    }
  }

  static Optional<Node> compose(String file, String text) {
    if (text.isEmpty()) {
      return Optional.empty(); // Commands without a file start sooner for not loading the parser.
    }
    LoadSettings settings = LoadSettings.builder().setSchema(new FailsafeSchema()).build();
    try {
      return new Compose(settings).composeString(text.replace("\r\n", "\n"));
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(0);
      throw new ConfigException(file, line, "Not valid YAML. " + advice(e, line, text));
    } catch (YamlEngineException | StackOverflowError e) {
      throw new ConfigException(
          file,
          0,
          "Not valid YAML. Remove control characters, very deep nesting and aliases beyond 50.");
    }
  }

  static int line(Node node) {
    return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(0);
  }

  static boolean isNull(Node node) {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && !isTagged(node)
        && NULLS.contains(scalar.getValue());
  }

  /** An unquoted value that starts with {@code !} loses its first word to a tag. */
  static boolean isTagged(Node node) {
    return !node.getTag().getValue().startsWith("tag:yaml.org,2002:");
  }

  // The parser's own words quote the file, which may hold a password.
  private static String advice(MarkedYamlEngineException e, int line, String text) {
    String said = e.getContext() + " " + e.getProblem();
    int began = e.getContextMark().map(mark -> mark.getLine() + 1).orElse(line);
    String where = began < line ? " (begun on line " + began + ")" : "";
    if (text.contains(":\u00A0") || text.contains("\n\u00A0")) {
      return "Replace the no-break spaces, which come with text copied from a web page.";
    } else if (text.stripLeading().startsWith("```")) {
      return "Remove the ``` lines around it.";
    } else if (said.contains("alias")) {
      return "Put quotes around a value that starts with *.";
    } else if (said.contains("TAB") || said.contains("\\t")) {
      return "Indent with spaces, not tabs.";
    } else if (said.contains("single document")) {
      return "Keep one document in the file: remove the second ---.";
    } else if (said.contains("escape")) {
      return "Use single quotes around a value that holds a backslash.";
    } else if (said.contains("quoted scalar")) {
      return "Close the quotes" + where + ".";
    } else if (said.contains("flow")) {
      return "Close the [ or {" + where + ", and put quotes around any ${...} inside it.";
    } else if (said.contains("simple key")) {
      return "Write the setting as name: value, with a space after the colon" + where + ".";
    }
    return "Check the indentation, and put quotes around a value that holds \": \" or starts with a symbol.";
  }
}
