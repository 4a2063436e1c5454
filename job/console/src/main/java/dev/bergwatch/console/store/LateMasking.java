package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.policy.Masking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Masks properties and summaries a second time. The job has masked them, but a topic may still hold
 * events from before a key was added to the settings.
 */
final class LateMasking {
  private LateMasking() {}

  /** Returns whether anything had to be masked. */
  static boolean apply(Masking masking, ObjectNode data) {
    boolean changed = replace(data, "properties", masking::properties);
    changed |= replace(data, "summary", masking::summary);
    if (data.path("current_snapshot") instanceof ObjectNode snapshot) {
      changed |= replace(snapshot, "summary", masking::summary);
    }
    if (data.has("masked") && masking.masks(data.path("key").asText())) {
      changed |= maskValues(data);
      data.put("masked", true);
    } else if (isAlertAboutProperty(data) && masking.masks(data.path("item").asText())) {
      if (maskValues(data)) {
        data.put("message", data.path("item").asText() + " has a masked value");
        changed = true;
      }
    }
    return changed;
  }

  private static boolean isAlertAboutProperty(ObjectNode data) {
    return data.has("alert_id")
        && data.hasNonNull("item")
        && data.path("cause_type")
            .asText()
            .matches("bergwatch\\.(property\\.changed|table\\.(created|discovered))");
  }

  private static boolean maskValues(ObjectNode data) {
    boolean changed = false;
    for (String side : List.of("old", "new")) {
      if (data.hasNonNull(side) && !data.path(side).asText().equals(Masking.MASK)) {
        data.put(side, Masking.MASK);
        changed = true;
      }
    }
    return changed;
  }

  private static boolean replace(
      ObjectNode parent, String field, Function<Map<String, String>, Map<String, String>> shown) {
    if (!(parent.path(field) instanceof ObjectNode pairs)) {
      return false;
    }
    Map<String, String> sent = new HashMap<>();
    pairs.properties().forEach(pair -> sent.put(pair.getKey(), pair.getValue().asText()));
    Map<String, String> allowed = shown.apply(sent);
    if (allowed.equals(sent)) {
      return false;
    }
    pairs.removeAll();
    allowed.forEach(pairs::put);
    return true;
  }
}
