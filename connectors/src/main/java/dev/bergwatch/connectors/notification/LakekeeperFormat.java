package dev.bergwatch.connectors.notification;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lakekeeper's CloudEvents, in binary mode: attributes are headers, and the body is the request.
 */
final class LakekeeperFormat {
  static final String WAREHOUSE_ID = "warehouse-id";

  private static final Pattern TABLE_UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  // Which of the two joins a namespace's levels depends on the event's type.
  private static final Pattern UNIT_SEPARATOR = Pattern.compile("\\x1f");
  private static final Pattern DOT = Pattern.compile("\\.");

  private LakekeeperFormat() {}

  static List<Hint> read(Message message, Source source, Masking masking) {
    String type = required(message, "type");
    String kind = attribute(message, "tabular-type");
    if ((kind != null && !kind.equalsIgnoreCase("table"))
        || !source.admits(WAREHOUSE_ID, attribute(message, "warehouse-id"))) {
      return List.of();
    }
    return switch (type) {
      case "updateTable" -> update(message, source, masking);
      case "createTable", "registerTable", "dropTable" ->
          List.of(lifecycle(message, name(message, source, DOT)));
      case "undropTabulars" -> List.of(lifecycle(message, name(message, source, UNIT_SEPARATOR)));
      case "renameTable" -> rename(message, source);
      default -> List.of();
    };
  }

  private static List<Hint> update(Message message, Source source, Masking masking) {
    TableName name = name(message, source, UNIT_SEPARATOR);
    String uuid = uuid(message);
    List<AuthorClaim> claims =
        CommitClaims.of(message.anyJson().path("updates"), actor(message), masking);
    return claims.isEmpty()
        ? List.of(new Hint(source.catalog(), name, uuid, null, false, null))
        : claims.stream()
            .map(claim -> new Hint(source.catalog(), name, uuid, null, false, claim))
            .toList();
  }

  private static List<Hint> rename(Message message, Source source) {
    JsonNode request = message.anyJson();
    if (!request.has("destination")) {
      return List.of(lifecycle(message, name(message, source, UNIT_SEPARATOR)));
    }
    return Stream.of(request.path("source"), request.path("destination"))
        .map(end -> Fields.name(source, Fields.texts(end, "namespace"), Fields.text(end, "name")))
        .map(name -> lifecycle(message, name))
        .toList();
  }

  private static Hint lifecycle(Message message, TableName name) {
    return new Hint(name.catalog(), name, uuid(message), null, true, null);
  }

  private static TableName name(Message message, Source source, Pattern separator) {
    List<String> namespace = List.of(separator.split(required(message, "namespace"), -1));
    return Fields.name(source, namespace, required(message, "name"));
  }

  private static String uuid(Message message) {
    String uuid = required(message, "tabular-id");
    if (!TABLE_UUID.matcher(uuid).matches()) {
      throw new MalformedException("the CloudEvents header tabular-id is not a UUID");
    }
    return uuid.toLowerCase(Locale.ROOT);
  }

  /** Null for an anonymous caller. One that we cannot read still leaves a reason to poll. */
  private static @Nullable String actor(Message message) {
    try {
      JsonNode actor = Message.of(required(message, "actor")).json();
      return Set.of("principal", "role").contains(actor.path("type").asText())
          ? Fields.optionalText(actor, "principal")
          : null;
    } catch (MalformedException e) {
      return null;
    }
  }

  private static String required(Message message, String name) {
    return Fields.required("the CloudEvents header " + name, attribute(message, name));
  }

  /** The Kafka binding sends a value as it is, and the HTTP binding percent-encodes it. */
  private static @Nullable String attribute(Message message, String name) {
    String encoded = message.header("ce-" + name);
    return encoded == null ? message.header("ce_" + name) : Fields.percentDecoded(encoded);
  }
}
