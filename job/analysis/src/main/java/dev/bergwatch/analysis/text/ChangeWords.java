package dev.bergwatch.analysis.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.text.Happening.Topic;
import dev.bergwatch.model.digest.Change;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.PartitionSpecChange;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.SnapshotsRemoved;
import dev.bergwatch.model.event.SortOrderChange;
import dev.bergwatch.model.event.StatisticsChange;
import dev.bergwatch.model.event.TableChange;
import dev.bergwatch.model.event.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/** Puts a change into a line of words. */
public final class ChangeWords {
  private static final int MAX_VALUE_CHARACTERS = 120;
  private static final int MAX_FIELDS_NAMED = 8;
  private static final List<Counted> COUNTERS =
      List.of(
          new Counted("added-data-files", "deleted-data-files", "file"),
          new Counted("added-delete-files", "removed-delete-files", "delete file"),
          new Counted("added-records", "deleted-records", "row"));
  private static final Counted MANIFESTS =
      new Counted("manifests-created", "manifests-replaced", "manifest");

  private record Counted(String addedKey, String removedKey, String noun) {}

  private ChangeWords() {}

  /** The schemas are those before and after the change, which name the columns of a spec. */
  public static Happening of(Change change, Supplier<Schema> before, Supplier<Schema> after) {
    EventData data = change.data();
    BiFunction<Topic, String, Happening> as =
        (topic, words) -> new Happening(topic, change.type().shortName(), words, data);
    if (data instanceof PropertyChange property) {
      return as.apply(Topic.PROPERTY, property(property));
    } else if (data instanceof SchemaChange schema) {
      return as.apply(Topic.SCHEMA, schema(schema));
    } else if (data instanceof PartitionSpecChange spec) {
      return as.apply(
          Topic.LAYOUT,
          "partitioning: "
              + arrow(terms(spec.before(), before.get()), terms(spec.after(), after.get())));
    } else if (data instanceof SortOrderChange order) {
      return as.apply(
          Topic.LAYOUT,
          "sort order: "
              + arrow(terms(order.before(), before.get()), terms(order.after(), after.get())));
    } else if (data instanceof TableChange table) {
      return as.apply(
          Topic.LAYOUT,
          table.field().replace('_', ' ')
              + ": "
              + arrow(table.before().asText(), table.after().asText()));
    } else if (data instanceof RefChange ref) {
      return as.apply(Topic.REF, ref(ref));
    } else if (data instanceof SnapshotsRemoved removed) {
      return as.apply(
          Topic.EXPIRY, Text.count(removed.snapshotIds().size(), "snapshot") + " removed");
    } else if (data instanceof StatisticsChange files) {
      return as.apply(
          Topic.OTHER,
          "statistics: "
              + Objects.toString(plusMinus(files.added().size(), files.removed().size(), "file")));
    }
    return as.apply(Topic.OTHER, change.type().shortName());
  }

  public static Happening of(SnapshotInfo snapshot) {
    String operation = Objects.requireNonNullElse(snapshot.operation(), "commit");
    Topic topic =
        switch (operation) {
          case "append" -> Topic.APPEND;
          case "replace" -> Topic.REWRITE;
          case "overwrite", "delete" -> Topic.OVERWRITE;
          default -> Topic.OTHER;
        };
    List<String> branches = snapshot.branches();
    String where =
        branches.contains(SnapshotRef.MAIN_BRANCH)
            ? ""
            : branches.isEmpty() ? " (staged)" : " on " + String.join(", ", branches);
    String figures = figures(snapshot, COUNTERS);
    if (figures.isEmpty() && topic == Topic.REWRITE) {
      figures = figures(snapshot, List.of(MANIFESTS));
    }
    String words = operation + where + (figures.isEmpty() ? "" : ": " + figures);
    return new Happening(topic, EventType.SNAPSHOT_ADDED.shortName(), words, snapshot);
  }

  /** For example {@code spark 4.1.2}; null when the summary does not tell. */
  public static @Nullable String writer(@Nullable Writer writer) {
    if (writer == null) {
      return null;
    }
    String words =
        Stream.of(
                writer.engine(),
                writer.version(),
                writer.user() == null ? null : "as " + writer.user())
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" "));
    return words.isEmpty() ? writer.jobName() : words;
  }

  /** A partition spec or a sort order, given as Iceberg's JSON: {@code month(ts), region}. */
  public static String terms(JsonNode specOrOrder, Schema schema) {
    List<String> terms = new ArrayList<>();
    for (JsonNode field : specOrOrder.path("fields")) {
      int source = field.path("source-id").asInt();
      String column = Objects.requireNonNullElse(schema.findColumnName(source), "#" + source);
      String transform = field.path("transform").asText();
      String term = transform.equals("identity") ? column : transform + "(" + column + ")";
      if (!transform.equals("void")) {
        terms.add(
            field.has("direction")
                ? term
                    + " "
                    + field.get("direction").asText()
                    + " "
                    + field.path("null-order").asText()
                : term);
      }
    }
    return terms.isEmpty() ? "none" : String.join(", ", terms);
  }

  public static String field(FieldChange field) {
    String path = field.path();
    return switch (field.change()) {
      case ADDED -> "added " + path + " " + shown(field.after());
      case DROPPED -> "dropped " + path;
      case RENAMED -> "renamed " + arrow(field.before(), path);
      case RETYPED -> "retyped " + path + " " + arrow(field.before(), field.after());
      case MADE_OPTIONAL -> "made " + path + " optional";
      case MADE_REQUIRED -> "made " + path + " required";
      case DOC_CHANGED -> "changed the comment on " + path;
      case DEFAULT_CHANGED -> "default of " + path + " " + arrow(field.before(), field.after());
      case REORDERED -> "moved " + path;
      case IDENTIFIER_CHANGED -> "changed whether " + path + " identifies a row";
    };
  }

  private static String schema(SchemaChange schema) {
    int more = schema.changes().size() - MAX_FIELDS_NAMED;
    return (schema.breaking() ? "schema (breaking): " : "schema: ")
        + schema.changes().stream()
            .limit(MAX_FIELDS_NAMED)
            .map(ChangeWords::field)
            .collect(Collectors.joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static String property(PropertyChange property) {
    return switch (property.change()) {
      case ADDED -> "set " + property.key() + " = " + shown(property.after());
      case UPDATED ->
          "changed " + property.key() + ": " + arrow(property.before(), property.after());
      case REMOVED -> "unset " + property.key() + " (was " + shown(property.before()) + ")";
    };
  }

  private static String ref(RefChange ref) {
    String name = ref.refType() + " " + ref.name();
    return switch (ref.change()) {
      case CREATED -> name + " created at " + ref.newSnapshotId();
      case REMOVED -> name + " removed";
      case ADVANCED -> name + " advanced to " + ref.newSnapshotId();
      case ROLLED_BACK -> name + " rolled back to " + ref.newSnapshotId();
      case MOVED -> name + " moved to " + ref.newSnapshotId() + ", off its known line";
      case UPDATED -> name + " got other retention";
    };
  }

  private static String figures(SnapshotInfo snapshot, List<Counted> counters) {
    return counters.stream()
        .map(
            counted ->
                plusMinus(
                    counter(snapshot, counted.addedKey()),
                    counter(snapshot, counted.removedKey()),
                    counted.noun()))
        .filter(Objects::nonNull)
        .collect(Collectors.joining(", "));
  }

  private static long counter(SnapshotInfo snapshot, String key) {
    return Objects.requireNonNullElse(TableSize.counter(snapshot.summary(), key), 0L);
  }

  private static @Nullable String plusMinus(long added, long removed, String noun) {
    if (removed == 0) {
      return added == 0 ? null : "+" + Text.count(added, noun);
    }
    return added == 0
        ? "-" + Text.count(removed, noun)
        : "+%s -%s %ss".formatted(Text.number(added), Text.number(removed), noun);
  }

  private static String arrow(@Nullable String before, @Nullable String after) {
    return shown(before) + " → " + shown(after);
  }

  private static String shown(@Nullable String value) {
    return value == null
        ? "none"
        : value.isEmpty() ? "''" : Text.shorten(value, MAX_VALUE_CHARACTERS);
  }
}
