package dev.bergwatch.connectors.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes text out of a message, within bounds, since hints are queued and claims are stored. */
final class Fields {
  static final int MAX_TEXT_LENGTH = 2048;
  static final int MAX_ACTOR_LENGTH = 256;

  /** What could break a line, or hide a part of it, where an actor is shown. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private Fields() {}

  /**
   * @param path member names, with dots between them
   */
  static String text(JsonNode json, String path) {
    return required(path, optionalText(json, path));
  }

  /** Null if it is absent or empty. */
  static @Nullable String optionalText(JsonNode json, String path) {
    JsonNode value = json.at("/" + path.replace('.', '/'));
    if (value.isMissingNode() || value.isNull()) {
      return null;
    }
    if (!value.isTextual()) {
      throw new MalformedException(path + " is not text");
    }
    return value.asText().isEmpty() ? null : value.asText();
  }

  static String required(String what, @Nullable String text) {
    if (text == null || text.isEmpty()) {
      throw new MalformedException(what + " is missing");
    }
    return text;
  }

  static List<String> texts(JsonNode json, String member) {
    JsonNode items = json.path(member);
    if (!items.isArray() || !items.valueStream().allMatch(JsonNode::isTextual)) {
      throw new MalformedException(member + " is not a list of names");
    }
    return items.valueStream().map(JsonNode::asText).toList();
  }

  static TableName name(Source source, List<String> namespace, String table) {
    return name(source, Stream.concat(namespace.stream(), Stream.of(table)).toList());
  }

  static TableName name(Source source, List<String> parts) {
    String subject = bounded("the table's name", String.join(".", parts));
    // Iceberg refuses to make an identifier of these.
    if (parts.isEmpty() || parts.contains("") || subject.contains("\0")) {
      throw new MalformedException("the table's name has an empty part, or a NUL");
    }
    // These two list every name in lower case, however a writer spelt it.
    boolean folds =
        source.format() == Format.GLUE || Set.of("glue", "hive").contains(source.target().type());
    return new TableName(
        source.catalog(),
        folds ? parts.stream().map(part -> part.toLowerCase(Locale.ROOT)).toList() : parts);
  }

  static String location(String location) {
    return bounded("the metadata file's location", location);
  }

  static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** An actor that is out of bounds gives no claim: cut or cleaned, it could be someone else's. */
  static @Nullable AuthorClaim claim(@Nullable String actor, Evidence evidence, String version) {
    return actor == null
            || actor.isBlank()
            || actor.length() > MAX_ACTOR_LENGTH
            || UNPRINTABLE.matcher(actor).find()
            || version.isEmpty()
        ? null
        : new AuthorClaim(actor, evidence, version);
  }

  /** Form-decoded; as it is, if it turns out not to be encoded. */
  static String decoded(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }

  /** As {@link #decoded}, where a plus stands for itself. */
  static String percentDecoded(String text) {
    return Stream.of(text.split("\\+", -1)).map(Fields::decoded).collect(Collectors.joining("+"));
  }

  private static String bounded(String what, String text) {
    if (text.length() > MAX_TEXT_LENGTH) {
      throw new MalformedException(what + " is longer than " + MAX_TEXT_LENGTH + " characters");
    }
    return text;
  }
}
