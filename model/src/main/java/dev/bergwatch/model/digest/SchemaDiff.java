package dev.bergwatch.model.digest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.FieldChange.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Compares two schemas through their structs, lists and maps. */
public final class SchemaDiff {
  private final Schema before;
  private final Schema after;
  private final Function<NestedField, Object> identity;
  private final List<FieldChange> changes = new ArrayList<>();

  private SchemaDiff(Schema before, Schema after, Function<NestedField, Object> identity) {
    this.before = before;
    this.after = after;
    this.identity = identity;
    compareChildren("", before.columns(), after.columns());
  }

  /** For two schemas of one table. A name that returns with a new id is a drop and an add. */
  public static List<FieldChange> byId(Schema before, Schema after) {
    return new SchemaDiff(before, after, NestedField::fieldId).changes;
  }

  /** For two tables that held one name, whose field ids have nothing to do with each other. */
  public static List<FieldChange> byName(Schema before, Schema after) {
    return new SchemaDiff(before, after, NestedField::name).changes;
  }

  private void compareChildren(String prefix, List<NestedField> old, List<NestedField> now) {
    Map<Object, NestedField> oldFields = index(old);
    Map<Object, NestedField> newFields = index(now);
    for (NestedField field : old) {
      if (!newFields.containsKey(identity.apply(field))) {
        add(Kind.DROPPED, field, prefix, typeText(field.type()), null, true);
      }
    }
    Set<Object> moved =
        FieldOrder.moved(List.copyOf(oldFields.keySet()), List.copyOf(newFields.keySet()));
    for (NestedField field : now) {
      NestedField previous = oldFields.get(identity.apply(field));
      if (previous == null) {
        add(Kind.ADDED, field, prefix, null, typeText(field.type()), needsValue(field));
        compareIdentifier(prefix, false, field);
        continue;
      }
      compare(prefix, previous, field);
      if (moved.contains(identity.apply(field))) {
        add(
            Kind.REORDERED,
            field,
            prefix,
            "" + old.indexOf(previous),
            "" + now.indexOf(field),
            false);
      }
    }
  }

  private void compare(String prefix, NestedField old, NestedField now) {
    if (!old.name().equals(now.name())) {
      add(Kind.RENAMED, now, prefix, old.name(), now.name(), true);
    }
    Type from = old.type();
    Type to = now.type();
    boolean sameNesting = from.isNestedType() && from.typeId() == to.typeId();
    if (!sameNesting && !from.equals(to)) {
      add(Kind.RETYPED, now, prefix, typeText(from), typeText(to), !widens(from, to));
    }
    if (old.isRequired() != now.isRequired()) {
      Kind kind = now.isRequired() ? Kind.MADE_REQUIRED : Kind.MADE_OPTIONAL;
      add(kind, now, prefix, nullability(old), nullability(now), now.isRequired());
    }
    if (!Objects.equals(old.doc(), now.doc())) {
      add(Kind.DOC_CHANGED, now, prefix, old.doc(), now.doc(), false);
    }
    // A write default is what changes in practice; an initial default only through REPLACE TABLE.
    if (!compareDefault(prefix, old, now, NestedField::writeDefault)) {
      compareDefault(prefix, old, now, NestedField::initialDefault);
    }
    compareIdentifier(prefix, before.identifierFieldIds().contains(old.fieldId()), now);
    if (sameNesting) {
      compareChildren(
          prefix + now.name() + ".", from.asNestedType().fields(), to.asNestedType().fields());
    }
  }

  private boolean compareDefault(
      String prefix,
      NestedField old,
      NestedField now,
      Function<NestedField, @Nullable Object> which) {
    String from = defaultText(old.type(), which.apply(old));
    String to = defaultText(now.type(), which.apply(now));
    if (Objects.equals(from, to)) {
      return false;
    }
    add(Kind.DEFAULT_CHANGED, now, prefix, from, to, false);
    return true;
  }

  private void compareIdentifier(String prefix, boolean was, NestedField now) {
    boolean is = after.identifierFieldIds().contains(now.fieldId());
    if (was != is) {
      add(Kind.IDENTIFIER_CHANGED, now, prefix, "" + was, "" + is, false);
    }
  }

  private void add(
      Kind kind,
      NestedField field,
      String prefix,
      @Nullable String old,
      @Nullable String now,
      boolean breaking) {
    changes.add(new FieldChange(kind, field.fieldId(), prefix + field.name(), old, now, breaking));
  }

  private Map<Object, NestedField> index(List<NestedField> fields) {
    Map<Object, NestedField> indexed = new LinkedHashMap<>();
    fields.forEach(field -> indexed.put(identity.apply(field), field));
    return indexed;
  }

  /** Old files need the initial default, and writers that know nothing of the field the other. */
  private static boolean needsValue(NestedField added) {
    return added.isRequired() && (added.initialDefault() == null || added.writeDefault() == null);
  }

  /** The type promotions of the Iceberg spec. Those of unknown and date came with format 3. */
  private static boolean widens(Type from, Type to) {
    return switch (from.typeId()) {
      case UNKNOWN -> true;
      case DATE ->
          to.equals(Types.TimestampType.withoutZone())
              || to.equals(Types.TimestampNanoType.withoutZone());
      case INTEGER -> to.typeId() == Type.TypeID.LONG;
      case FLOAT -> to.typeId() == Type.TypeID.DOUBLE;
      case DECIMAL ->
          from instanceof Types.DecimalType narrow
              && to instanceof Types.DecimalType wide
              && narrow.scale() == wide.scale()
              && narrow.precision() < wide.precision();
      default -> false;
    };
  }

  private static String typeText(Type type) {
    return type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type.toString();
  }

  private static String nullability(NestedField field) {
    return field.isRequired() ? "required" : "optional";
  }

  private static @Nullable String defaultText(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    JsonNode json = EventJson.tree(SingleValueParser.toJson(type, value));
    return json.isTextual() ? json.asText() : json.toString();
  }
}
