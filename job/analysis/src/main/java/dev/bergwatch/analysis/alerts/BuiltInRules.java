package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.FileInspection;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableChange;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableRenamed;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The built-in rules that judge an event by itself.
 *
 * @param properties the table's, as of the event
 */
record BuiltInRules(BuiltInAlerts alerts, Map<String, String> properties) {
  private static final int LISTED = 10;

  void check(ChangeEvent event) {
    switch (event.type()) {
      case PROPERTY_CHANGED -> property(event.data(PropertyChange.class));
      case TABLE_CHANGED -> table(event.data(TableChange.class));
      case SCHEMA_CHANGED ->
          schema("Breaking schema change", event.data(SchemaChange.class).changes());
      case TABLE_CREATED -> {
        takeover(event.data(TableBaseline.class).schemaChanges());
        properties.forEach(this::createdWith);
      }
      case TABLE_RENAMED -> takeover(event.data(TableRenamed.class).schemaChanges());
      case TABLE_DROPPED -> drop(event.data(TableDropped.class));
      case REF_CHANGED -> retention(event.data(RefChange.class));
      case GAP_DETECTED -> gap(event.data(Gap.class));
      case FILE_INSPECTED -> file(event.data(FileInspection.class));
      default -> {}
    }
  }

  private void property(PropertyChange change) {
    if (!SensitiveProperties.includes(change.key())) {
      return;
    }
    RuleMatch match =
        new RuleMatch(change.key(), ChangeWords.inAlert(change), change.before(), change.after());
    if (isHarmless(change)) {
      alerts.raiseDistinct(BuiltIn.SENSITIVE_PROPERTY, Rule::harmless, match);
    } else {
      alerts.raise(BuiltIn.SENSITIVE_PROPERTY, match);
    }
  }

  private void createdWith(String key, String value) {
    if (SensitiveProperties.includes(key) && !SensitiveProperties.isHarmless(key, null, value)) {
      String message = "The table was created with %s set to %s".formatted(key, value);
      alerts.raise(BuiltIn.SENSITIVE_PROPERTY, new RuleMatch(key, message, null, value));
    }
  }

  private void retention(RefChange ref) {
    List<PropertyChange> changes = SensitiveProperties.changesOf(ref, properties);
    boolean harmless = changes.stream().allMatch(BuiltInRules::isHarmless);
    if (changes.isEmpty()
        || ref.change() == RefChange.Kind.REMOVED
        || (harmless && ref.change() == RefChange.Kind.CREATED)) {
      return;
    }
    PropertyChange worst =
        changes.stream().min(Comparator.comparing(BuiltInRules::isHarmless)).orElseThrow();
    String message =
        "On the %s %s, %s"
            .formatted(
                ref.refType(), ref.name(), Text.firstOf(changes, LISTED, BuiltInRules::ofRef));
    alerts.raiseDistinct(
        BuiltIn.SENSITIVE_PROPERTY,
        rule -> harmless ? rule.harmless() : rule,
        new RuleMatch(ref.name(), message, worst.before(), worst.after()));
  }

  private void table(TableChange change) {
    boolean location = change.field().equals("location");
    String before = change.before().asText();
    String after = change.after().asText();
    String message =
        "The %s changed from %s to %s".formatted(change.field().replace('_', ' '), before, after);
    alerts.raise(
        location ? BuiltIn.LOCATION_CHANGED : BuiltIn.FORMAT_UPGRADE,
        new RuleMatch(change.field(), message, before, after));
  }

  private void takeover(@Nullable List<FieldChange> changes) {
    if (changes != null) {
      schema("Another table took over this name, with a breaking schema change", changes);
    }
  }

  private void schema(String lead, List<FieldChange> changes) {
    List<FieldChange> breaking = changes.stream().filter(FieldChange::breaking).toList();
    String paths = Text.firstOf(breaking, LISTED, FieldChange::path);
    String message = lead + ": " + Text.firstOf(breaking, LISTED, ChangeWords::inAlert);
    if (breaking.size() == 1) {
      FieldChange only = breaking.get(0);
      alerts.raise(
          BuiltIn.BREAKING_SCHEMA, new RuleMatch(paths, message, only.before(), only.after()));
    } else if (!breaking.isEmpty()) {
      alerts.raiseDistinct(BuiltIn.BREAKING_SCHEMA, rule -> rule, RuleMatch.of(paths, message));
    }
  }

  private void drop(TableDropped drop) {
    if (drop.replacedByUuid() == null) {
      alerts.raise(BuiltIn.TABLE_DROPPED, RuleMatch.of(null, "The table was dropped"));
    }
  }

  private void file(FileInspection file) {
    if (file.findings().isEmpty()) {
      return;
    }
    // The item is the fault, not the path: a thousand missing files are repeats of one alert.
    String faults =
        file.findings().stream()
            .map(FileInspection.Finding::message)
            .collect(Collectors.joining("; "));
    alerts.raise(
        BuiltIn.FILE_MISMATCH,
        RuleMatch.of(file.findings().get(0).code(), file.path() + ": " + faults));
  }

  private void gap(Gap gap) {
    String reason = gap.reason().name().toLowerCase(Locale.ROOT);
    if (!gap.routine()) {
      alerts.raise(
          BuiltIn.GAP, RuleMatch.of(reason, "Gap in the feed (" + reason + "): " + gap.detail()));
    }
  }

  /** Under the ref's own name for the setting. Iceberg spells "no limit" as the largest number. */
  private static String ofRef(PropertyChange retention) {
    return ChangeWords.inAlert(retention)
        .replace("history.expire.", "")
        .replace(Long.toString(Long.MAX_VALUE), "for ever");
  }

  private static boolean isHarmless(PropertyChange change) {
    return SensitiveProperties.isHarmless(change.key(), change.before(), change.after());
  }
}
