package dev.bergwatch.model.digest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the fewest fields whose move explains a new order, so that one move is one change. */
final class FieldOrder {
  private FieldOrder() {}

  /** The common fields outside a longest run that kept its relative order. */
  static Set<Object> moved(List<Object> before, List<Object> after) {
    Map<Object, Integer> oldPositions = new HashMap<>();
    before.forEach(field -> oldPositions.put(field, oldPositions.size()));

    // Patience sorting: the n-th entry is the best run of length n, keyed by its last old position.
    TreeMap<Integer, Run> runs = new TreeMap<>();
    Set<Object> moved = new HashSet<>();
    for (Object field : after) {
      Integer position = oldPositions.get(field);
      if (position != null) {
        moved.add(field);
        Map.Entry<Integer, Run> shorter = runs.lowerEntry(position);
        Integer beaten = runs.higherKey(position);
        if (beaten != null) {
          runs.remove(beaten);
        }
        runs.put(position, new Run(field, shorter == null ? null : shorter.getValue()));
      }
    }
    for (Run run = runs.isEmpty() ? null : runs.lastEntry().getValue();
        run != null;
        run = run.rest()) {
      moved.remove(run.last());
    }
    return moved;
  }

  private record Run(Object last, @Nullable Run rest) {}
}
