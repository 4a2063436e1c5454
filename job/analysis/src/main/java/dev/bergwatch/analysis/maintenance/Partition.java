package dev.bergwatch.analysis.maintenance;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A partition, or the part of one that a {@code where} selects, as events spell it. */
record Partition(int specId, Map<String, @Nullable String> values) {

  /** Whether the other one lies within this, which may name fewer fields. */
  boolean includes(Partition other) {
    return values.isEmpty()
        || (specId == other.specId && other.values.entrySet().containsAll(values.entrySet()));
  }
}
