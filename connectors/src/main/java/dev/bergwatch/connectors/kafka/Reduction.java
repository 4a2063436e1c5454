package dev.bergwatch.connectors.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.model.event.EventJson;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a JSON document that is too large for Kafka fit, by emptying its largest values.
 *
 * <p>An emptied value keeps its kind, so typed consumers can still read the document. The member
 * {@code reduced}, in {@code data} if there is one, has the original size and a JSON Pointer to
 * each emptied value.
 */
final class Reduction {

  /** A longer name is not worth pointing to: the pointer would be part of the problem. */
  private static final int MAX_NAME_LENGTH = 200;

  /** Values this small are ids, names and counts, without which the rest means nothing. */
  private static final int MIN_EMPTIED_BYTES = 256;

  private Reduction() {}

  /** The result exceeds the limit only if nothing but small values is left. */
  static byte[] toFit(byte[] json, long maxBytes) {
    ObjectNode root = (ObjectNode) EventJson.tree(json);
    String pointer = root.path("data").isObject() ? "/data" : "";
    ObjectNode body = (ObjectNode) root.at(pointer);
    ObjectNode mark = root.objectNode().put("original_bytes", json.length);
    ArrayNode emptied = mark.putArray("emptied");
    while (true) {
      body.remove("reduced");
      Part part = largestIn(body, pointer);
      boolean worthIt = part != null && part.bytes() >= MIN_EMPTIED_BYTES;
      if (part != null && worthIt) {
        Part bulk = narrowed(part);
        bulk.empty();
        emptied.add(bulk.pointer());
      }
      body.set("reduced", mark);
      byte[] reduced = EventJson.bytes(root);
      if (reduced.length <= maxBytes || !worthIt) {
        return reduced;
      }
    }
  }

  /** Descends while one child is most of its parent, so that its siblings survive. */
  private static Part narrowed(Part part) {
    Part child = largestIn(part.value(), part.pointer());
    return child != null && child.bytes() > part.bytes() / 2 ? narrowed(child) : part;
  }

  private static @Nullable Part largestIn(JsonNode parent, String pointer) {
    List<Part> parts = new ArrayList<>();
    if (parent instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        int index = i;
        parts.add(Part.of(pointer + "/" + i, array.get(i), text -> array.set(index, text)));
      }
    } else if (parent instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        if (member.getKey().length() <= MAX_NAME_LENGTH) {
          String name = member.getKey().replace("~", "~0").replace("/", "~1");
          parts.add(Part.of(pointer + "/" + name, member.getValue(), member::setValue));
        }
      }
    }
    return parts.stream().max(Comparator.comparingInt(Part::bytes)).orElse(null);
  }

  private record Part(String pointer, JsonNode value, int bytes, Consumer<JsonNode> replace) {
    static Part of(String pointer, JsonNode value, Consumer<JsonNode> replace) {
      return new Part(pointer, value, EventJson.bytes(value).length, replace);
    }

    void empty() {
      replace.accept(
          value instanceof ContainerNode<?> container
              ? container.removeAll()
              : TextNode.valueOf(""));
    }
  }
}
