package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.model.event.EventJson;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Spells a column's default value in the one way that Iceberg's parser takes. */
final class DefaultValues {
  private DefaultValues() {}

  /** Empty if Iceberg's Java cannot hold it, as with the default of a struct, a list or a map. */
  static Optional<JsonNode> respell(JsonNode typeName, JsonNode value) {
    try {
      Type type = Types.fromPrimitiveString(typeName.asText());
      JsonNode spelled = spelled(type, value);
      SingleValueParser.fromJson(type, spelled);
      return Optional.of(spelled);
    } catch (RuntimeException unfit) {
      return Optional.empty();
    }
  }

  private static JsonNode spelled(Type type, JsonNode value) {
    String text = value.asText();
    return switch (type.typeId()) {
      case BOOLEAN -> text.matches("true|false") ? BooleanNode.valueOf(text.equals("true")) : value;
      case INTEGER, LONG -> LongNode.valueOf(Long.parseLong(text));
      case FLOAT, DOUBLE -> DoubleNode.valueOf(Double.parseDouble(text));
      case DECIMAL -> decimal((Types.DecimalType) type, new BigDecimal(text));
      case DATE -> value.isInt() ? fromStored(type, value.asInt()) : value;
      case TIME, TIMESTAMP, TIMESTAMP_NANO ->
          value.isIntegralNumber() ? fromStored(type, value.asLong()) : inUtc(text);
      default -> value;
    };
  }

  private static JsonNode decimal(Types.DecimalType type, BigDecimal value) {
    // Rescaling takes time and room in proportion to the exponent.
    if (Math.abs(value.scale()) > Byte.MAX_VALUE) {
      throw new ArithmeticException("Not a value of " + type);
    }
    return TextNode.valueOf(value.setScale(type.scale(), RoundingMode.UNNECESSARY).toPlainString());
  }

  /** From days, microseconds or nanoseconds, as data files hold the type. */
  private static JsonNode fromStored(Type type, Object stored) {
    return EventJson.tree(SingleValueParser.toJson(type, stored));
  }

  private static JsonNode inUtc(String text) {
    String iso = text.replace(' ', 'T');
    return TextNode.valueOf(
        iso.matches(".*T.*[+-]\\d\\d:\\d\\d")
            ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                OffsetDateTime.parse(iso).withOffsetSameInstant(ZoneOffset.UTC))
            : iso);
  }
}
