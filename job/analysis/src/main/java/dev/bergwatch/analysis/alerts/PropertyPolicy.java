package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * What a property must be.
 *
 * @param absent whether it must not be set at all
 * @param conditions on its value; with none, it need only be set
 * @param whenUnset the value that an unset property counts as
 */
public record PropertyPolicy(
    Rule rule,
    String property,
    boolean absent,
    List<ValueCondition> conditions,
    @Nullable String whenUnset)
    implements Serializable {

  static PropertyPolicy read(Rule rule, Section section, Masking masking) {
    String property = section.requiredText("property");
    List<ValueCondition> conditions = ValueCondition.readAll(section, property);
    boolean absent = section.flag("absent", false);
    String whenUnset = section.optionalText("default");
    if (absent && (!conditions.isEmpty() || whenUnset != null)) {
      section.problem(
          "absent", "a property that is absent has no value to check. Keep absent alone.");
    } else if (conditions.isEmpty() && whenUnset != null) {
      section.noEffect(
          "an unset property counts as its default, so it is always set. Remove default, or add a condition.");
    } else if (!conditions.isEmpty()
        && masking.masks(property)
        && !property.equals(TableProperties.FORMAT_VERSION)) {
      section.noEffect(
          "property",
          property
              + " is masked, so only its presence is checked. Remove the conditions, or change masking.");
    }
    return new PropertyPolicy(rule, property, absent, conditions, whenUnset);
  }

  @Nullable RuleMatch violation(@Nullable String value) {
    String effective = value == null ? whenUnset : value;
    if (absent ? value == null : effective != null && accepts(effective)) {
      return null;
    }
    String must =
        absent
            ? "not be set"
            : conditions.isEmpty()
                ? "be set"
                : conditions.stream()
                    .map(ValueCondition::demand)
                    .collect(Collectors.joining(" and "));
    String is = value == null ? "is not set" : value.isBlank() ? "is empty" : "is " + value;
    return new RuleMatch(property, "%s must %s, but %s".formatted(property, must, is), null, value);
  }

  private boolean accepts(String value) {
    if (conditions.isEmpty()) {
      return !value.isBlank();
    }
    // A masked value is known to exist, and no more.
    return value.equals(Masking.MASK)
        || conditions.stream().allMatch(condition -> condition.accepts(value));
  }
}
