package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;

/** Brings partition specs and sort orders, and the ids of the default ones, into shape. */
final class LayoutRepair {
  private static final String SPEC_ID = "spec-id";
  private static final String DEFAULT_SPEC = "default-spec-id";
  private static final String ORDER_ID = "order-id";
  private static final String DEFAULT_ORDER = "default-sort-order-id";
  private static final int FIRST_PARTITION_ID = 1000;

  private LayoutRepair() {}

  static void apply(ObjectNode root) {
    repairSpecs(root);
    repairOrders(root);
  }

  private static void repairSpecs(ObjectNode root) {
    ArrayNode specs = root.withArrayProperty("partition-specs");
    // Format 1's single spec is a list of fields, which some writers wrap as they do the others.
    JsonNode single = root.path("partition-spec");
    JsonNode singleFields = single.isObject() ? single.path("fields") : single;
    if (specs.isEmpty()) {
      ObjectNode only = specs.addObject().put(SPEC_ID, root.path(DEFAULT_SPEC).asInt());
      only.set("fields", singleFields.isArray() ? singleFields : root.arrayNode());
    }
    Members.of(specs).forEach(spec -> spec.putIfAbsent(SPEC_ID, root.numberNode(0)));
    Members.removeRepeats(specs, SPEC_ID);
    if (!Members.hasId(specs, SPEC_ID, root.path(DEFAULT_SPEC))) {
      root.set(DEFAULT_SPEC, impliedDefault(specs, singleFields).path(SPEC_ID));
    }
    int lastId = FIRST_PARTITION_ID - 1;
    for (ObjectNode spec : Members.of(specs)) {
      int position = 0;
      for (ObjectNode field : Members.of(spec.withArrayProperty("fields"))) {
        singleSource(field);
        field.putIfAbsent("field-id", root.numberNode(FIRST_PARTITION_ID + position++));
        lastId = Math.max(lastId, field.path("field-id").asInt());
      }
    }
    root.putIfAbsent("last-partition-id", root.numberNode(lastId));
  }

  private static JsonNode impliedDefault(ArrayNode specs, JsonNode singleFields) {
    return specs
        .valueStream()
        .filter(spec -> specs.size() == 1 || singleFields.equals(spec.get("fields")))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    DEFAULT_SPEC + " names none of its " + specs.size() + " partition specs"));
  }

  private static void repairOrders(ObjectNode root) {
    ArrayNode orders = root.withArrayProperty("sort-orders");
    for (ObjectNode order : Members.of(orders)) {
      order.putIfAbsent(ORDER_ID, root.numberNode(0));
      Members.of(order.withArrayProperty("fields")).forEach(LayoutRepair::repairSortField);
    }
    Members.removeRepeats(orders, ORDER_ID);
    root.putIfAbsent(DEFAULT_ORDER, root.numberNode(0));
    // A table that names no order it has is unsorted.
    if (!Members.hasId(orders, ORDER_ID, root.path(DEFAULT_ORDER))) {
      orders.addObject().put(ORDER_ID, root.path(DEFAULT_ORDER).asInt()).putArray("fields");
    }
  }

  /** The defaults are those of Iceberg's SQL and of its Java API. */
  private static void repairSortField(ObjectNode field) {
    singleSource(field);
    field.putIfAbsent("transform", field.textNode("identity"));
    String direction =
        field.path("direction").asText("asc").toLowerCase(Locale.ROOT).replace("ending", "");
    String nulls = direction.equals("asc") ? "nulls-first" : "nulls-last";
    field.put("direction", direction);
    field.put("null-order", field.path("null-order").asText(nulls).replaceAll("[_ ]", "-"));
  }

  private static void singleSource(ObjectNode field) {
    if (field.path("source-ids").has(0)) {
      field.putIfAbsent("source-id", field.path("source-ids").get(0));
    }
  }
}
