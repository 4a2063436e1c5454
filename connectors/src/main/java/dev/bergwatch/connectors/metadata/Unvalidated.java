package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.digest.SchemaJson;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.common.DynFields;
import org.jspecify.annotations.Nullable;

/**
 * Parses well-formed metadata that breaks a rule for writers: a sort order or a partition spec on a
 * dropped column, a sort order with id 0, a partition field with another column's name, an optional
 * identifier field, or no UUID.
 *
 * <p>Mending these would change what events report. Iceberg's objects can hold them, but every
 * public way to build one validates. So the parser is shown stand-ins, and what the table really
 * says is then put in their place by reflection, before anyone else sees the result.
 */
final class Unvalidated {
  private static final int NO_ORDER = Integer.MIN_VALUE;

  private Unvalidated() {}

  static TableMetadata parse(@Nullable String location, ObjectNode root) {
    TableMetadata metadata = TableMetadataParser.fromJson(location, withStandIns(root));
    Schema schema = metadata.schema();
    JsonNode uuid = root.path("table-uuid");
    set(metadata, "uuid", uuid.isTextual() ? uuid.asText() : null);
    setAll(metadata, "schemas", byId(root.path("schemas"), "schema-id", SchemaJson::parse));
    setAll(metadata, "specs", byId(root.path("partition-specs"), "spec-id", s -> spec(schema, s)));
    set(metadata, "defaultSpecId", root.path("default-spec-id").asInt());
    setAll(
        metadata, "sortOrders", byId(root.path("sort-orders"), "order-id", o -> order(schema, o)));
    set(metadata, "defaultSortOrderId", root.path("default-sort-order-id").asInt());
    return metadata;
  }

  private static ObjectNode withStandIns(ObjectNode root) {
    ObjectNode plain = root.objectNode().setAll(root);
    plain.put("table-uuid", "").put("default-spec-id", 0).put("default-sort-order-id", 0);
    plain.putArray("partition-specs").addObject().put("spec-id", 0).putArray("fields");
    plain.putArray("sort-orders").addObject().put("order-id", 0).putArray("fields");
    plain
        .putArray("schemas")
        .addAll(root.path("schemas").valueStream().map(SchemaJson::withoutIdentifiers).toList());
    return plain;
  }

  private static PartitionSpec spec(Schema schema, ObjectNode json) {
    // With no columns to compare it with, Iceberg has no objection.
    PartitionSpec spec = PartitionSpecParser.fromJson(new Schema(), json);
    set(spec, "schema", schema);
    return spec;
  }

  private static SortOrder order(Schema schema, ObjectNode json) {
    if (json.path("fields").isEmpty()) {
      return SortOrder.unsorted();
    }
    // Iceberg validates only the default order, and reserves the id 0.
    SortOrder order =
        SortOrderParser.fromJson(schema, json.deepCopy().put("order-id", 1), NO_ORDER);
    set(order, "orderId", json.path("order-id").asInt());
    return order;
  }

  private static <T> Map<Integer, T> byId(
      JsonNode list, String key, Function<ObjectNode, T> parser) {
    Map<Integer, T> parsed = new LinkedHashMap<>();
    Members.of(list).forEach(json -> parsed.put(json.path(key).asInt(), parser.apply(json)));
    return parsed;
  }

  private static void setAll(TableMetadata metadata, String field, Map<Integer, ?> byId) {
    set(metadata, field, List.copyOf(byId.values()));
    set(metadata, field + "ById", Collections.unmodifiableMap(byId));
  }

  private static void set(Object target, String field, @Nullable Object value) {
    DynFields.builder().hiddenImpl(target.getClass(), field).build().set(target, value);
  }
}
