package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A property that must be set, or have one of some values.
 *
 * @param allowed compared without regard to case, as Iceberg reads them; empty allows any value
 * @param whenUnset the value that an unset property counts as
 */
public record PropertyPolicy(
    Rule rule, String property, List<String> allowed, @Nullable String whenUnset)
    implements Serializable {

  @Nullable RuleMatch violation(@Nullable String value) {
    String effective = value == null ? whenUnset : value;
    if (effective != null && accepts(effective)) {
      return null;
    }
    String must = allowed.isEmpty() ? "be set" : "be " + String.join(" or ", allowed);
    String is = value == null ? "is not set" : value.isBlank() ? "is empty" : "is " + value;
    return new RuleMatch(property, "%s must %s, but %s".formatted(property, must, is), null, value);
  }

  private boolean accepts(String value) {
    if (allowed.isEmpty()) {
      return !value.isBlank();
    }
    // A masked value is known to exist, and no more.
    return value.equals(Masking.MASK)
        || allowed.stream().map(RuleMatch::clip).anyMatch(value::equalsIgnoreCase);
  }
}
