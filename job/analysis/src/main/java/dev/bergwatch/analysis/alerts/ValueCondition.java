package dev.bergwatch.analysis.alerts;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.bergwatch.analysis.settings.Section;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing that a policy asks of a property's value. */
public sealed interface ValueCondition extends Serializable {
  boolean accepts(String value);

  /** What follows "must". */
  String demand();

  static List<ValueCondition> readAll(Section policy, String property) {
    List<String> allowed = policy.texts("equals", List.of());
    Limit least = policy.optional("at-least", text -> Limit.of(property, text, true));
    Limit most = policy.optional("at-most", text -> Limit.of(property, text, false));
    if (least != null && most != null && least.amount().compareTo(most.amount()) > 0) {
      policy.problem("at-most", "it is below at-least, so no value can pass. Swap the two.");
    }
    return Stream.<@Nullable ValueCondition>of(
            allowed.isEmpty() ? null : new OneOf(allowed),
            least,
            most,
            policy.optional("matches", Matches::of))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Without regard to case, as Iceberg reads its properties. */
  record OneOf(List<String> allowed) implements ValueCondition {
    @Override
    public boolean accepts(String value) {
      return allowed.stream().map(RuleMatch::clip).anyMatch(value::equalsIgnoreCase);
    }

    @Override
    public String demand() {
      return "be " + String.join(" or ", allowed);
    }
  }

  /** The amount is in the property's own unit. */
  record Limit(String property, String written, BigDecimal amount, boolean lower)
      implements ValueCondition {
    static Limit of(String property, String text, boolean lower) {
      return new Limit(property, text.strip(), Amounts.of(property, text), lower);
    }

    @Override
    public boolean accepts(String value) {
      try {
        int order = Amounts.of(property, value).compareTo(amount);
        return lower ? order >= 0 : order <= 0;
      } catch (IllegalArgumentException noAmount) {
        return false;
      }
    }

    @Override
    public String demand() {
      return (lower ? "be at least " : "be at most ") + written;
    }
  }

  /** By RE2, like CEL's {@code matches}: no table's value can make it backtrack for ever. */
  record Matches(Pattern pattern) implements ValueCondition {
    static Matches of(String text) {
      try {
        return new Matches(Pattern.compile(text));
      } catch (PatternSyntaxException e) {
        throw new IllegalArgumentException(
            "expected a regular expression (" + e.getDescription() + ")", e);
      }
    }

    @Override
    public boolean accepts(String value) {
      boolean anchored = pattern.pattern().startsWith("^") || pattern.pattern().endsWith("$");
      return anchored ? pattern.matcher(value).find() : pattern.matches(value);
    }

    @Override
    public String demand() {
      return "match " + pattern.pattern();
    }
  }
}
