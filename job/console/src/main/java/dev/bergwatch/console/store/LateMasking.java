package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import dev.bergwatch.model.policy.Masking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * Masks properties and summaries a second time. The job has masked them, but a topic may still hold
 * events from before a key was added to the settings.
 */
final class LateMasking {
  private final Masking masking;

  /** The keys that need nothing. Judging one takes several patterns, and commits repeat them. */
  private final Set<String> plainKeys = ConcurrentHashMap.newKeySet();

  /** For one batch, which bounds what it remembers. Any thread may use it. */
  LateMasking(Masking masking) {
    this.masking = masking;
  }

  /** Returns whether anything had to be masked. */
  boolean apply(ObjectNode data) {
    boolean changed = replace(data.path("properties"), masking::properties);
    changed |= replace(data.path("summary"), masking::summary);
    changed |= replace(data.path("current_snapshot").path("summary"), masking::summary);
    changed |= maskPropertyChange(data);
    for (JsonNode change : data.path("property_changes")) {
      changed |= change instanceof ObjectNode ofView && maskPropertyChange(ofView);
    }
    if (isAlertAboutProperty(data) && masking.masks(data.path("item").asText())) {
      if (maskValues(data)) {
        data.put("message", data.path("item").asText() + " has a masked value");
        changed = true;
      }
    }
    return changed;
  }

  private boolean maskPropertyChange(ObjectNode change) {
    return change.has("masked")
        && masking.masks(change.path("key").asText())
        && maskValues(change.put("masked", true));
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

  private boolean isPlain(String key) {
    if (!plainKeys.contains(key)) {
      Map<String, String> pair = Map.of(key, "");
      if (masking.properties(pair).equals(pair) && masking.summary(pair).equals(pair)) {
        plainKeys.add(key);
      }
    }
    return plainKeys.contains(key);
  }

  private boolean replace(JsonNode field, UnaryOperator<Map<String, String>> shown) {
    if (!(field instanceof ObjectNode pairs) || Iterators.all(pairs.fieldNames(), this::isPlain)) {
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
