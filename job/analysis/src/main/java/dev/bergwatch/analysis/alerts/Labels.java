package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The table properties that alerts carry, for a receiver to route by.
 *
 * @param properties by the label's name
 */
public record Labels(Map<String, String> properties) implements Serializable {
  private static final int MAX_LABELS = 20;

  /** Prometheus's rule, which every Alertmanager accepts. */
  private static final Pattern NAME = Pattern.compile("(?!__)[a-zA-Z_]\\w{0,99}");

  /** Reads a list of properties, or a mapping from labels to properties. */
  static Labels read(Section alerts, Masking masking) {
    Map<String, String> byLabel = new TreeMap<>();
    if (alerts.hasSection("labels")) {
      Section named = alerts.section("labels");
      named.keys().forEach(label -> byLabel.put(label, named.requiredText(label)));
    } else {
      for (String property : alerts.texts("labels", List.of())) {
        String other = byLabel.put(property.replaceAll("\\W", "_"), property);
        if (other != null && !other.equals(property)) {
          alerts.problem(
              "labels",
              "%s and %s would be one label. Name each, as in {team: %s}."
                  .formatted(other, property, property));
        }
      }
    }
    if (byLabel.size() > MAX_LABELS) {
      alerts.problem(
          "labels", "there are more than " + MAX_LABELS + ". Keep those that route alerts.");
    }
    byLabel.forEach(
        (label, property) -> {
          if (!NAME.matcher(label).matches() || AlertmanagerAlert.OWN_LABELS.contains(label)) {
            alerts.problem(
                "labels",
                "%s is taken, or no name for a label. Give it another, as in {team: %s}."
                    .formatted(label, property));
          } else if (masking.masks(property)) {
            alerts.noEffect(
                "labels", property + " is masked. Choose another property, or change masking.");
          }
        });
    return new Labels(byLabel);
  }

  /** Leaves out what is unset, empty or masked. */
  public Map<String, String> of(Map<String, String> shownProperties) {
    Map<String, String> labels = new TreeMap<>();
    properties.forEach(
        (label, property) -> {
          String value = shownProperties.getOrDefault(property, "");
          if (!value.isBlank() && !value.equals(Masking.MASK)) {
            labels.put(label, RuleMatch.oneLine(value));
          }
        });
    return labels;
  }
}
