package dev.bergwatch.analysis.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.cel.runtime.CelEvaluationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The user's rules, compiled. One that fails on an event is counted and logged, and skips it. */
final class CustomRules {
  private static final Logger LOG = LoggerFactory.getLogger(CustomRules.class);

  private final List<Compiled> rules;
  private final Runnable onFailure;
  private final Map<String, Long> failures = new HashMap<>();

  private record Compiled(Rule rule, CelExpression when, MessageTemplate message) {
    Compiled(CustomRule text) {
      this(text.rule(), CelExpression.condition(text.when()), new MessageTemplate(text.message()));
    }
  }

  CustomRules(List<CustomRule> rules, Runnable onFailure) {
    this.rules = rules.stream().map(Compiled::new).toList();
    this.onFailure = onFailure;
  }

  void check(Event encoded, ChangeEvent event, Cause cause, Consumer<Event> out) {
    List<Compiled> concerned =
        rules.stream().filter(rule -> rule.rule().tables().matches(event.table())).toList();
    if (concerned.isEmpty()) {
      return;
    }
    JsonNode json = EventJson.tree(encoded.json());
    Map<String, Object> variables = CelExpression.variables(json, event.catalog(), event.table());
    for (Compiled rule : concerned) {
      Consumer<Exception> failed = failure -> failed(rule.rule(), event, failure);
      if (holds(rule.when(), variables, failed)) {
        JsonNode data = json.path("data");
        RuleMatch match =
            new RuleMatch(
                first(data, "key", "field", "name", "reason"),
                rule.message().render(variables, failed),
                first(data, "old", "old_snapshot_id", "old_name"),
                first(data, "new", "new_snapshot_id"));
        out.accept(
            rule.message().isFixed()
                ? cause.raise(rule.rule(), match)
                : cause.raiseDistinct(rule.rule(), match));
      }
    }
  }

  private static boolean holds(
      CelExpression when, Map<String, Object> variables, Consumer<Exception> failed) {
    try {
      if (when.evaluate(variables) instanceof Boolean verdict) {
        return verdict;
      }
      failed.accept(new IllegalArgumentException("its condition is neither true nor false"));
    } catch (CelEvaluationException | RuntimeException e) {
      failed.accept(e);
    }
    return false;
  }

  private static @Nullable String first(JsonNode data, String... fields) {
    return Stream.of(fields)
        .filter(data::hasNonNull)
        .map(data::get)
        .map(value -> value.isValueNode() ? value.asText() : value.toString())
        .findFirst()
        .orElse(null);
  }

  private void failed(Rule rule, ChangeEvent event, Exception failure) {
    onFailure.run();
    long count = failures.merge(rule.name(), 1L, Long::sum);
    // A rule that fails on one event usually fails on all of its type: log ever more rarely.
    if (Long.bitCount(count) == 1) {
      LOG.warn(
          "Alert rule {} failed on a {} event of {} (failure {}): {}. Test `type` first, and optional fields with has().",
          rule.name(),
          event.type().shortName(),
          RuleMatch.oneLine(event.table()),
          count,
          RuleMatch.oneLine(String.valueOf(failure.getMessage())));
    }
  }
}
