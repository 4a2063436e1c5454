package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Gives each value the JSON type that Iceberg's parser wants, and reads null as absent. */
final class Spelling {
  private static final Pattern NUMERIC_KEY =
      Pattern.compile("id|.*-(ids?|ms|version|number|in-bytes|to-keep)");
  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,20}");

  /** Beyond this, a number that was written with a fraction or an exponent has lost digits. */
  private static final double MAX_EXACT_DOUBLE = 0x1p53;

  /** An empty list and an empty map look alike to some JSON libraries. */
  private static final List<String> OPTIONAL_COLLECTIONS =
      List.of(
          "schemas",
          "partition-specs",
          "sort-orders",
          "properties",
          "refs",
          "snapshots",
          "snapshot-log",
          "metadata-log",
          "statistics",
          "partition-statistics");

  private Spelling() {}

  static void normalize(ObjectNode root) {
    normalizeMembers(root);
    OPTIONAL_COLLECTIONS.stream().filter(key -> root.path(key).isEmpty()).forEach(root::remove);
  }

  /** For a map of text to text. Any other value becomes its JSON. */
  static void valuesToText(JsonNode map) {
    if (map instanceof ObjectNode members) {
      members.removeIf(JsonNode::isNull);
      for (Map.Entry<String, JsonNode> member : members.properties()) {
        JsonNode value = member.getValue();
        member.setValue(TextNode.valueOf(value.isValueNode() ? value.asText() : value.toString()));
      }
    }
  }

  private static void normalizeMembers(JsonNode node) {
    if (node instanceof ArrayNode items) {
      items.removeIf(JsonNode::isNull).forEach(Spelling::normalizeMembers);
    } else if (node instanceof ObjectNode members) {
      members.removeIf(JsonNode::isNull);
      for (Map.Entry<String, JsonNode> member : members.properties()) {
        member.setValue(normalized(member.getKey(), member.getValue()));
      }
    }
  }

  private static JsonNode normalized(String key, JsonNode value) {
    switch (key) {
      case "properties", "summary" -> valuesToText(value);
      // The keys here are the user's names, not the spec's.
      case "refs" -> {
        if (value instanceof ObjectNode refs) {
          refs.removeIf(JsonNode::isNull).forEach(Spelling::normalizeMembers);
        }
      }
      default -> {
        normalizeMembers(value);
        return NUMERIC_KEY.matcher(key).matches() ? integer(value) : value;
      }
    }
    return value;
  }

  /** An unsigned 64-bit id wraps around, as it must in the Avro long of the table's manifests. */
  private static JsonNode integer(JsonNode value) {
    if (value instanceof ArrayNode items) {
      for (int i = 0; i < items.size(); i++) {
        items.set(i, integer(items.get(i)));
      }
    } else if (value.isFloatingPointNumber()) {
      boolean exact =
          value.canConvertToExactIntegral() && Math.abs(value.asDouble()) < MAX_EXACT_DOUBLE;
      return exact ? LongNode.valueOf(value.asLong()) : value;
    } else if ((value.isTextual() || value.isBigInteger())
        && INTEGER.matcher(value.asText()).matches()) {
      BigInteger number = new BigInteger(value.asText());
      return number.bitLength() <= Long.SIZE ? LongNode.valueOf(number.longValue()) : value;
    }
    return value;
  }
}
