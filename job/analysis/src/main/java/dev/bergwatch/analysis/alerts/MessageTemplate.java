package dev.bergwatch.analysis.alerts;

import dev.cel.runtime.CelEvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text with CEL expressions in double braces, such as {@code {{ data.key }} changed}. */
final class MessageTemplate {
  private static final Pattern HOLE = Pattern.compile("\\{\\{(.*?)}}", Pattern.DOTALL);

  private final String template;

  /** One more than the holes, which go between them. */
  private final List<String> texts = new ArrayList<>();

  private final List<CelExpression> holes = new ArrayList<>();

  /**
   * Compiles the template, or throws an {@link IllegalArgumentException} that says what is wrong.
   */
  MessageTemplate(String template) {
    this.template = template;
    Matcher hole = HOLE.matcher(template);
    int from = 0;
    while (hole.find()) {
      texts.add(template.substring(from, hole.start()));
      try {
        holes.add(CelExpression.compile(hole.group(1).strip()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(e.getMessage() + " " + hole.group(), e);
      }
      from = hole.end();
    }
    if (template.indexOf("{{", from) >= 0) {
      throw new IllegalArgumentException("a {{ is never closed");
    }
    texts.add(template.substring(from));
  }

  boolean isFixed() {
    return holes.isEmpty();
  }

  /** A hole that fails reads {@code ?}: a flaw in the wording must not cost the alert. */
  String render(Map<String, Object> variables, Consumer<Exception> onFailure) {
    StringBuilder message = new StringBuilder(texts.get(0));
    for (int i = 0; i < holes.size(); i++) {
      try {
        message.append(holes.get(i).evaluate(variables));
      } catch (CelEvaluationException | RuntimeException e) {
        onFailure.accept(e);
        message.append('?');
      }
      message.append(texts.get(i + 1));
    }
    return message.toString();
  }

  @Override
  public String toString() {
    return template;
  }
}
