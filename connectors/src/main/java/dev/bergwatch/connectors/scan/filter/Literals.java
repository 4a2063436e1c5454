package dev.bergwatch.connectors.scan.filter;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Turns what was typed into the Java value that Iceberg binds to a column of the given type. */
final class Literals {
  /** Beyond this, an exponent would make a number of absurd length. */
  private static final int MAX_SCALE = 400;

  private Literals() {}

  static Object of(String text, String column, Type type) {
    try {
      return switch (type.typeId()) {
        case BOOLEAN -> bool(text);
        // Iceberg narrows a long itself, and knows what one outside an int's range means.
        case INTEGER, LONG -> number(text).longValueExact();
        case FLOAT -> number(text).floatValue();
        case DOUBLE -> number(text).doubleValue();
        // A bucket is a hash of the unscaled value, so the scale must be the column's.
        case DECIMAL -> number(text).setScale(((Types.DecimalType) type).scale());
        case DATE -> LocalDate.parse(text).toString();
        case TIME -> LocalTime.parse(text).toString();
        case TIMESTAMP -> timestamp(text, type, ((Types.TimestampType) type).shouldAdjustToUTC());
        case TIMESTAMP_NANO ->
            timestamp(text, type, ((Types.TimestampNanoType) type).shouldAdjustToUTC());
        case STRING -> text;
        case UUID -> UUID.fromString(text);
        case FIXED, BINARY -> bytes(text, type);
        default ->
            throw new BadFilterException(
                "%s is a %s, which cannot be compared".formatted(column, name(type)),
                "Use IS NULL or IS NOT NULL on it.");
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new BadFilterException(
          "'%s' is not a value of %s, which has type %s".formatted(text, column, type),
          "Write " + example(type) + ".");
    }
  }

  private static String name(Type type) {
    return type.typeId().name().toLowerCase(Locale.ROOT);
  }

  private static boolean bool(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(text);
    }
    return Boolean.parseBoolean(text);
  }

  private static BigDecimal number(String text) {
    BigDecimal number = new BigDecimal(text);
    if (number.scale() > MAX_SCALE || number.scale() < -MAX_SCALE) {
      throw new ArithmeticException(text);
    }
    return number;
  }

  private static String timestamp(String text, Type type, boolean zoned) {
    OffsetDateTime utc = TimeParser.parse(text).atOffset(ZoneOffset.UTC);
    String iso = zoned ? utc.toString() : utc.toLocalDateTime().toString();
    // Converted here once, so that a year out of the type's range fails with our message.
    requireNonNull(Literal.of(iso).to(type));
    return iso;
  }

  private static ByteBuffer bytes(String text, Type type) {
    byte[] bytes = HexFormat.of().parseHex(text);
    if (type instanceof Types.FixedType fixed && fixed.length() != bytes.length) {
      throw new IllegalArgumentException(text);
    }
    return ByteBuffer.wrap(bytes);
  }

  private static String example(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> "true or false";
      case INTEGER, LONG -> "a whole number";
      case DECIMAL ->
          "a number of at most %d decimals".formatted(((Types.DecimalType) type).scale());
      case DATE -> "a date such as '2026-02-01'";
      case TIME -> "a time such as '09:30:00'";
      case TIMESTAMP, TIMESTAMP_NANO -> "a time such as '2026-02-01' or '2026-02-01 09:30+01:00'";
      case UUID -> "a UUID in single quotes";
      case FIXED, BINARY -> "two hex digits for each byte, such as '00ff'";
      default -> "a number";
    };
  }
}
