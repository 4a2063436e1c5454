package dev.bergwatch.analysis.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.text.DescribedChange.Category;
import dev.bergwatch.model.digest.Change;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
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
  static final int MAX_VALUE_CHARACTERS = 120;
  private static final int MAX_FIELDS_NAMED = 8;
  private static final List<Counted> COUNTERS =
      List.of(
          new Counted("added-data-files", "deleted-data-files", "file"),
          new Counted("added-delete-files", "removed-delete-files", "delete file"),
          new Counted("added-records", "deleted-records", "row"));
  private static final Counted MANIFESTS =
      new Counted("manifests-created", "manifests-replaced", "manifest");

  private record Counted(String addedKey, String removedKey, String noun) {
    @Nullable String words(SnapshotInfo snapshot) {
      return plusMinus(counter(snapshot, addedKey), counter(snapshot, removedKey), noun);
    }
  }

  private ChangeWords() {}

  /** The schemas are those before and after the change, which name the columns of a spec. */
  public static DescribedChange of(Change change, Supplier<Schema> before, Supplier<Schema> after) {
    EventData data = change.data();
    BiFunction<Category, String, DescribedChange> as =
        (category, words) -> new DescribedChange(category, change.type().shortName(), words, data);
    if (data instanceof PropertyChange property) {
      return as.apply(Category.PROPERTY, property(property));
    } else if (data instanceof SchemaChange schema) {
      return as.apply(Category.SCHEMA, schema(schema));
    } else if (data instanceof PartitionSpecChange spec) {
      String terms = arrow(terms(spec.before(), before.get()), terms(spec.after(), after.get()));
      return as.apply(Category.LAYOUT, "partitioning: " + terms);
    } else if (data instanceof SortOrderChange order) {
      String terms = arrow(terms(order.before(), before.get()), terms(order.after(), after.get()));
      return as.apply(Category.LAYOUT, "sort order: " + terms);
    } else if (data instanceof TableChange table) {
      String values = arrow(table.before().asText(), table.after().asText());
      return as.apply(Category.LAYOUT, table.field().replace('_', ' ') + ": " + values);
    } else if (data instanceof RefChange ref) {
      return as.apply(Category.REF, ref(ref));
    } else if (data instanceof SnapshotsRemoved removed) {
      return as.apply(
          Category.EXPIRY, Text.count(removed.snapshotIds().size(), "snapshot") + " removed");
    } else if (data instanceof StatisticsChange files) {
      String counts = plusMinus(files.added().size(), files.removed().size(), "file");
      return as.apply(Category.OTHER, "statistics: " + counts);
    }
    return as.apply(Category.OTHER, change.type().shortName());
  }

  public static DescribedChange of(SnapshotInfo snapshot) {
    List<String> branches = snapshot.branches();
    return of(
        snapshot,
        branches.contains(SnapshotRef.MAIN_BRANCH)
            ? ""
            : branches.isEmpty() ? " (staged)" : " on " + String.join(", ", branches));
  }

  static DescribedChange of(SnapshotInfo snapshot, String where) {
    String operation = Objects.requireNonNullElse(snapshot.operation(), "commit");
    Category category = categoryOf(operation);
    String figures = figures(snapshot, COUNTERS);
    if (figures.isEmpty() && category == Category.REWRITE) {
      figures = figures(snapshot, List.of(MANIFESTS));
    }
    String words = operation + where + (figures.isEmpty() ? "" : ": " + figures);
    return new DescribedChange(category, EventType.SNAPSHOT_ADDED.shortName(), words, snapshot);
  }

  /** Of a commit with this operation. */
  public static Category categoryOf(String operation) {
    return switch (operation) {
      case "append" -> Category.APPEND;
      case "replace" -> Category.REWRITE;
      case "overwrite", "delete" -> Category.OVERWRITE;
      default -> Category.OTHER;
    };
  }

  /** Two sentences on a partition spec and a sort order, given as Iceberg's JSON. */
  public static String layout(JsonNode spec, JsonNode order, Schema schema) {
    return "Partitioning: %s. Sort order: %s.".formatted(terms(spec, schema), terms(order, schema));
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
        String order =
            " " + field.path("direction").asText() + " " + field.path("null-order").asText();
        terms.add(field.has("direction") ? term + order : term);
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

  /** As an alert says it. People match on that text, so it stays as it is. */
  public static String inAlert(FieldChange field) {
    return switch (field.change()) {
      case RENAMED -> field.before() + " renamed to " + field.after();
      case RETYPED -> field.path() + " changed from " + field.before() + " to " + field.after();
      case ADDED -> field.path() + " added as required";
      default -> field.path() + " " + Text.words(field.change());
    };
  }

  /** See {@link #inAlert(FieldChange)}. */
  public static String inAlert(PropertyChange property) {
    return property.key()
        + switch (property.change()) {
          case ADDED -> " was set to " + property.after();
          case UPDATED -> " changed from " + property.before() + " to " + property.after();
          case REMOVED -> " was removed; it was " + property.before();
        };
  }

  private static String schema(SchemaChange schema) {
    return (schema.breaking() ? "schema (breaking): " : "schema: ")
        + Text.firstOf(schema.changes(), MAX_FIELDS_NAMED, ChangeWords::field);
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
        .map(counted -> counted.words(snapshot))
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
    return shown(before, after) + " → " + shown(after, before);
  }

  private static String shown(@Nullable String value) {
    return shown(value, null);
  }

  private static String shown(@Nullable String value, @Nullable String other) {
    return value == null
        ? "none"
        : value.isEmpty() ? "''" : Excerpt.of(value, other, MAX_VALUE_CHARACTERS).toString();
  }

  /** For example {@code 5 data files → 1}, with the given text in the arrow's place. */
  public static String effect(MaintenanceRequest request, String into) {
    String inputs = Text.count(request.files(), inputOf(request.action()));
    return request.action() == MaintenanceAction.EXPIRE_SNAPSHOTS
        ? "removes " + inputs
        : inputs + into + Text.number(request.expectedFilesAfter());
  }

  /** What a request's {@code files} counts. */
  public static String inputOf(MaintenanceAction action) {
    return switch (action) {
      case REWRITE_DATA_FILES -> "data file";
      case REWRITE_POSITION_DELETE_FILES -> "delete file";
      case REWRITE_MANIFESTS -> "manifest";
      case EXPIRE_SNAPSHOTS -> "snapshot";
    };
  }
}
