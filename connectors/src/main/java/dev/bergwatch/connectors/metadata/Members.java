package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The lists in table metadata whose members are objects with an id. */
final class Members {
  private Members() {}

  /** None if the list is absent. */
  static List<ObjectNode> of(JsonNode list) {
    return list.valueStream().filter(JsonNode::isObject).map(ObjectNode.class::cast).toList();
  }

  /** One number of each member that has it. */
  static LongStream numbers(JsonNode list, String key) {
    return list.valueStream()
        .map(member -> member.path(key))
        .filter(JsonNode::isIntegralNumber)
        .mapToLong(JsonNode::asLong);
  }

  static boolean hasId(JsonNode list, String idKey, JsonNode id) {
    return id.isIntegralNumber() && numbers(list, idKey).anyMatch(each -> each == id.asLong());
  }

  /** Drops repeats. Two different members with one id are refused. */
  static void removeRepeats(ArrayNode list, String idKey) {
    Map<String, JsonNode> seen = new HashMap<>();
    list.removeIf(
        member -> {
          String id = member.path(idKey).asText();
          JsonNode first = seen.putIfAbsent(id, member);
          if (first != null && !first.equals(member)) {
            throw new IllegalArgumentException("two different entries have " + idKey + " " + id);
          }
          return first != null;
        });
  }
}
