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
import dev.bergwatch.model.policy.Glob;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/** The built-in rules that judge an event by itself. */
final class BuiltInRules {
  /**
   * The properties that decide what is kept, where it goes, what is recorded and how it is written.
   */
  private static final List<Glob> SENSITIVE =
      Glob.all(
          List.of(
              "gc.enabled",
              "history.expire.*",
              "write.metadata.delete-after-commit.enabled",
              "write.metadata.previous-versions-max",
              "write.data.path",
              "write.metadata.path",
              "write.folder-storage.path",
              "write.object-storage.*",
              "write.location-provider.impl",
              "write.metadata.metrics.*",
              "write.delete.mode",
              "write.update.mode",
              "write.merge.mode",
              "write.upsert.enabled",
              "write.wap.enabled",
              "encryption.*"));

  private static final int LISTED = 10;

  /** A match and the rule that made it. */
  record Match(BuiltIn rule, RuleMatch match) {}

  private BuiltInRules() {}

  /**
   * Judges one event.
   *
   * @param historyLost whether a gap in the log came earlier in the event's version
   */
  static @Nullable Match check(ChangeEvent event, boolean historyLost) {
    return switch (event.type()) {
      case PROPERTY_CHANGED -> property(event.data(PropertyChange.class));
      case TABLE_CHANGED -> table(event.data(TableChange.class));
      case SCHEMA_CHANGED ->
          schema("Breaking schema change", event.data(SchemaChange.class).changes());
      case TABLE_CREATED -> takeover(event.data(TableBaseline.class).schemaChanges());
      case TABLE_RENAMED -> takeover(event.data(TableRenamed.class).schemaChanges());
      case TABLE_DROPPED -> drop(event.data(TableDropped.class));
      case REF_CHANGED -> main(event.data(RefChange.class), historyLost);
      case GAP_DETECTED -> gap(event.data(Gap.class));
      case FILE_INSPECTED -> file(event.data(FileInspection.class));
      default -> null;
    };
  }

  private static @Nullable Match property(PropertyChange change) {
    if (!Glob.anyMatches(SENSITIVE, change.key())) {
      return null;
    }

    return new Match(
        BuiltIn.SENSITIVE_PROPERTY,
        new RuleMatch(change.key(), ChangeWords.inAlert(change), change.before(), change.after()));
  }

  private static Match table(TableChange change) {
    boolean location = change.field().equals("location");
    String before = change.before().asText();
    String after = change.after().asText();
    String message =
        "The %s changed from %s to %s".formatted(change.field().replace('_', ' '), before, after);
    return new Match(
        location ? BuiltIn.LOCATION_CHANGED : BuiltIn.FORMAT_UPGRADE,
        new RuleMatch(change.field(), message, before, after));
  }

  private static @Nullable Match takeover(@Nullable List<FieldChange> changes) {
    return changes == null
        ? null
        : schema("Another table took over this name, with a breaking schema change", changes);
  }

  private static @Nullable Match schema(String lead, List<FieldChange> changes) {
    List<FieldChange> breaking = changes.stream().filter(FieldChange::breaking).toList();
    if (breaking.isEmpty()) {
      return null;
    }
    FieldChange only = breaking.size() == 1 ? breaking.get(0) : null;
    return new Match(
        BuiltIn.BREAKING_SCHEMA,
        new RuleMatch(
            Text.firstOf(breaking, LISTED, FieldChange::path),
            lead + ": " + Text.firstOf(breaking, LISTED, ChangeWords::inAlert),
            only == null ? null : only.before(),
            only == null ? null : only.after()));
  }

  private static @Nullable Match drop(TableDropped drop) {
    return drop.replacedByUuid() != null
        ? null
        : new Match(BuiltIn.TABLE_DROPPED, RuleMatch.of(null, "The table was dropped"));
  }

  private static @Nullable Match main(RefChange ref, boolean historyLost) {
    if (!ref.name().equals(SnapshotRef.MAIN_BRANCH)) {
      return null;
    }
    String before = ref.oldSnapshotId();
    String after = ref.newSnapshotId();
    String message =
        switch (ref.change()) {
          case ROLLED_BACK ->
              "main was rolled back from snapshot %s to %s".formatted(before, after);
          case REMOVED -> "main was removed; it was at snapshot " + before;
          // With history missing, an ordinary advance also looks like a move.
          case MOVED ->
              historyLost
                  ? null
                  : "main was replaced: snapshot %s does not descend from %s"
                      .formatted(after, before);
          case CREATED, ADVANCED, UPDATED -> null;
        };
    return message == null
        ? null
        : new Match(BuiltIn.MAIN_REWRITTEN, new RuleMatch(ref.name(), message, before, after));
  }

  private static @Nullable Match file(FileInspection file) {
    if (file.findings().isEmpty()) {
      return null;
    }
    // The item is the fault, not the path: a thousand missing files are repeats of one alert.
    String faults =
        file.findings().stream()
            .map(FileInspection.Finding::message)
            .collect(Collectors.joining("; "));
    return new Match(
        BuiltIn.FILE_MISMATCH,
        RuleMatch.of(file.findings().get(0).code(), file.path() + ": " + faults));
  }

  private static @Nullable Match gap(Gap gap) {
    String reason = gap.reason().name().toLowerCase(Locale.ROOT);
    return gap.routine()
        ? null
        : new Match(
            BuiltIn.GAP, RuleMatch.of(reason, "Gap in the feed (" + reason + "): " + gap.detail()));
  }
}
