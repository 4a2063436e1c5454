package dev.bergwatch.console.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.EventType.Route;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * An event on its way into the database. It is read loosely: the job may be of a later release, and
 * no record may stop the console.
 *
 * @param type without its prefix
 * @param known null for a type that this release does not know
 * @param name the full name of its table
 * @param version its {@link VersionKey}
 */
record Incoming(
    String id,
    String type,
    @Nullable EventType known,
    boolean derived,
    String catalog,
    String subject,
    String name,
    long timeMs,
    long sentMs,
    long version,
    JsonNode data,
    String json) {
  private static final ObjectReader READER =
      EventJson.mapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final Pattern TYPE = Pattern.compile("bergwatch\\.([a-z_.]{1,60})");
  private static final Pattern ID = Pattern.compile("[\\w-]{1,64}");

  /** Empty if the record is no event. */
  static Optional<Incoming> of(Received record, LateMasking masking) {
    JsonNode event = tree(record);
    Matcher type = TYPE.matcher(event.path("type").asText());
    String id = event.path("id").asText();
    Long timeMs = time(event.path("time").asText());
    if (!type.matches()
        || !ID.matcher(id).matches()
        || timeMs == null
        || !(event.path("data") instanceof ObjectNode data)) {
      return Optional.empty();
    }
    String source = event.path("source").asText();
    String catalog = source.substring(source.lastIndexOf('/') + 1);
    String subject = event.path("subject").asText();
    EventType known = EventType.named(type.group()).orElse(null);
    boolean asSent = !masking.apply(data);
    return Optional.of(
        new Incoming(
            id,
            type.group(1),
            known,
            record.topic() != Topic.CHANGES,
            catalog,
            subject,
            Sql.key(catalog + "." + subject),
            timeMs,
            record.sentMs(),
            belongsToVersion(known) ? VersionKey.of(event) : VersionKey.NONE,
            data,
            asSent ? record.json() : event.toString()));
  }

  /** The missing node if the record is not JSON. */
  static JsonNode tree(Received record) {
    try {
      return READER.readTree(record.json());
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }

  static @Nullable Long time(String text) {
    try {
      return Instant.parse(text).toEpochMilli();
    } catch (DateTimeException | ArithmeticException notATime) {
      return null;
    }
  }

  String nameOf(String otherSubject) {
    return Sql.key(catalog + "." + otherSubject);
  }

  /** A field of its data as a column holds it; null if it is not text. */
  @Nullable String field(String name) {
    String text = data.path(name).textValue();
    return text == null ? null : Sql.key(text);
  }

  String text(String name) {
    return requireNonNullElse(field(name), "");
  }

  /** Its time, unless the writer's clock was ahead. */
  long plausibleTimeMs() {
    return Math.min(timeMs, sentMs);
  }

  /** The full name before a rename; null for any other event. */
  @Nullable String renamedFrom() {
    return known == EventType.TABLE_RENAMED || known == EventType.VIEW_RENAMED
        ? nameOf(text("old_name"))
        : null;
  }

  boolean isBaseline() {
    return known != null
        && switch (known) {
          case TABLE_CREATED, TABLE_DISCOVERED, VIEW_CREATED, VIEW_DISCOVERED -> true;
          default -> isDescription();
        };
  }

  /** Whether it is a baseline that a {@code describe} asked for. */
  boolean isDescription() {
    return known == EventType.TABLE_DESCRIBED || known == EventType.VIEW_DESCRIBED;
  }

  /** Whether a commit made it, so that it has that commit's author and place in the log. */
  private static boolean belongsToVersion(@Nullable EventType known) {
    return known != null
        && switch (known) {
          case TABLE_RENAMED, TABLE_DROPPED, TABLE_FAILED, TABLE_RECOVERED -> false;
          default -> known.route() == Route.TABLE || known.route() == Route.AUTHOR;
        };
  }

  /** A commit to {@code main} is told by its publication, and any other by its snapshot. */
  boolean isRoutine() {
    return known != null
        && switch (known) {
          case SNAPSHOT_COMPLETED,
              PARTITION_PUBLISHED,
              VERSION_COMPLETED,
              VERSION_ATTRIBUTED,
              TABLE_DESCRIBED,
              VIEW_DESCRIBED,
              FAILURE_DESCRIBED ->
              true;
          case SNAPSHOT_ADDED ->
              data.path("branches").valueStream().anyMatch(branch -> isMain(branch.asText()));
          case REF_CHANGED ->
              text("change").equals("advanced")
                  || (text("change").equals("created") && isMain(text("name")));
          case COMMAND_COMPLETED -> text("command").equals("list_silences");
          default -> false;
        };
  }

  static boolean isMain(String ref) {
    return ref.equals(SnapshotRef.MAIN_BRANCH);
  }
}
