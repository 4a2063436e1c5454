package dev.bergwatch.model.digest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.PartitionSpecChange;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SortOrderChange;
import dev.bergwatch.model.event.TableChange;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The changes between two definitions of a table, in the order in which they are reported. */
public final class DefinitionDiff {
  private DefinitionDiff() {}

  /** The salt is the one that both digests were made with. */
  public static List<Change> between(Definition before, Definition after, String salt) {
    List<Change> changes = new ArrayList<>();
    if (before.formatVersion() != after.formatVersion()) {
      changes.add(
          tableChange(
              "format_version",
              IntNode.valueOf(before.formatVersion()),
              IntNode.valueOf(after.formatVersion())));
    }
    if (!before.location().equals(after.location())) {
      changes.add(
          tableChange(
              "location", TextNode.valueOf(before.location()), TextNode.valueOf(after.location())));
    }
    for (PropertyChange change : properties(before.properties(), after.properties(), salt)) {
      changes.add(new Change(EventType.PROPERTY_CHANGED, change.key(), change));
    }
    schema(before, after).ifPresent(changes::add);
    ifFieldsDiffer(
            before.specJson(),
            after.specJson(),
            EventType.PARTITION_SPEC_CHANGED,
            (old, now) ->
                new PartitionSpecChange(
                    old.path("spec-id").asInt(), now.path("spec-id").asInt(), old, now))
        .ifPresent(changes::add);
    ifFieldsDiffer(
            before.sortOrderJson(),
            after.sortOrderJson(),
            EventType.SORT_ORDER_CHANGED,
            (old, now) ->
                new SortOrderChange(
                    old.path("order-id").asInt(), now.path("order-id").asInt(), old, now))
        .ifPresent(changes::add);
    return changes;
  }

  /** In order of key. */
  public static List<PropertyChange> properties(
      Map<String, PropertyValue> before, Map<String, PropertyValue> after, String salt) {
    Set<String> keys = new TreeSet<>(before.keySet());
    keys.addAll(after.keySet());
    return keys.stream()
        .flatMap(key -> property(key, before.get(key), after.get(key), salt).stream())
        .toList();
  }

  private static Change tableChange(String field, JsonNode before, JsonNode after) {
    return new Change(EventType.TABLE_CHANGED, field, new TableChange(field, before, after));
  }

  private static Optional<PropertyChange> property(
      String key, @Nullable PropertyValue before, @Nullable PropertyValue after, String salt) {
    if (before != null && after != null && before.sameAs(after, key, salt)) {
      return Optional.empty();
    }
    PropertyChange.Kind kind =
        before == null
            ? PropertyChange.Kind.ADDED
            : after == null ? PropertyChange.Kind.REMOVED : PropertyChange.Kind.UPDATED;
    boolean masked = (before != null && before.masked()) || (after != null && after.masked());
    return Optional.of(
        new PropertyChange(key, kind, shown(before, masked), shown(after, masked), masked));
  }

  private static @Nullable String shown(@Nullable PropertyValue value, boolean masked) {
    return value == null ? null : masked ? Masking.MASK : value.text();
  }

  // By content: ids are reused after a rewind, and renaming a column back returns to an old one.
  private static Optional<Change> schema(Definition before, Definition after) {
    if (before.schemaJson().equals(after.schemaJson())) {
      return Optional.empty();
    }
    Schema old = before.schema();
    Schema now = after.schema();
    List<FieldChange> fields = SchemaDiff.byId(old, now);
    if (fields.isEmpty()) {
      return Optional.empty();
    }
    SchemaChange change =
        new SchemaChange(
            old.schemaId(),
            now.schemaId(),
            EventJson.tree(after.schemaJson()),
            FieldChange.anyBreaking(fields),
            fields);
    return Optional.of(new Change(EventType.SCHEMA_CHANGED, "", change));
  }

  private static Optional<Change> ifFieldsDiffer(
      String before, String after, EventType type, BiFunction<JsonNode, JsonNode, EventData> data) {
    if (before.equals(after)) {
      return Optional.empty();
    }
    JsonNode old = EventJson.tree(before);
    JsonNode now = EventJson.tree(after);
    return old.path("fields").equals(now.path("fields"))
        ? Optional.empty()
        : Optional.of(new Change(type, "", data.apply(old, now)));
  }
}
