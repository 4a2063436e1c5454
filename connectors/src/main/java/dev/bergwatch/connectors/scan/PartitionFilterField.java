package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.value.ValueText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A partition field whose every value is a plain comparison or range of its source column.
 *
 * @param position within the partition tuple
 */
record PartitionFilterField(int position, PartitionField field, List<String> column, Type type) {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final Pattern TRUNCATE = Pattern.compile("truncate\\[(\\d+)]");

  // Spark has no time or nanosecond type here, and does not tell -0.0 from 0.0 as Iceberg does.
  private static final Set<TypeID> COMPARABLE =
      Set.of(
          TypeID.BOOLEAN,
          TypeID.INTEGER,
          TypeID.LONG,
          TypeID.DECIMAL,
          TypeID.DATE,
          TypeID.TIMESTAMP,
          TypeID.STRING,
          TypeID.UUID,
          TypeID.BINARY);

  /** Empty if no filter can select one value of the field. */
  static Optional<PartitionFilterField> of(PartitionSpec spec, int position) {
    PartitionField field = spec.fields().get(position);
    Schema schema = spec.schema();
    Type type = schema.findType(field.sourceId());
    if (type == null || !COMPARABLE.contains(type.typeId())) {
      return Optional.empty();
    }
    String transform = field.transform().toString();
    boolean selectable =
        field.transform().isIdentity()
            || unitOf(field) != null
            || (TRUNCATE.matcher(transform).matches() && type.typeId() != TypeID.BINARY);
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    Deque<String> path = new ArrayDeque<>();
    for (Integer id = field.sourceId(); id != null; id = parents.get(id)) {
      path.addFirst(schema.findField(id).name());
    }
    // Spark replaces ${…} before it parses, and a quoted name has no escape against that.
    return selectable && path.stream().noneMatch(name -> name.contains("${"))
        ? Optional.of(new PartitionFilterField(position, field, List.copyOf(path), type))
        : Optional.empty();
  }

  /**
   * What the rows of a partition with this value have in common.
   *
   * @throws IllegalArgumentException if SQL has no literal for it
   */
  List<Condition> conditions(@Nullable Object value) {
    if (value == null) {
      return List.of(is(Operation.IS_NULL, null));
    }
    ChronoUnit unit = unitOf(field);
    if (unit != null) {
      LocalDateTime start = EPOCH.plus(((Number) value).longValue(), unit);
      return List.of(
          is(Operation.GT_EQ, moment(start)), is(Operation.LT, moment(start.plus(1, unit))));
    }
    Matcher truncate = TRUNCATE.matcher(field.transform().toString());
    if (truncate.matches()) {
      return truncated(value, Integer.parseInt(truncate.group(1)));
    }
    Object literal =
        switch (type.typeId()) {
          case DATE -> moment(EPOCH.plusDays((Integer) value));
          case TIMESTAMP -> moment(DateTimeUtil.timestampFromMicros((Long) value));
          case STRING -> value.toString();
          default -> value;
        };
    return List.of(is(Operation.EQ, literal));
  }

  String text(Object value) {
    return ValueText.of(field.transform(), type).text(value);
  }

  /** Reads a value as events spell it. Text of another form throws. */
  Object parse(String text) {
    ChronoUnit unit = unitOf(field);
    if (unit != null) {
      String full = text + "0000-01-01-00".substring(text.length());
      LocalDateTime start =
          LocalDate.parse(full.substring(0, 10)).atTime(Integer.parseInt(full.substring(11)), 0);
      return Math.toIntExact(unit.between(EPOCH, start));
    }
    return switch (type.typeId()) {
      case BOOLEAN -> Boolean.valueOf(text);
      case INTEGER -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case BINARY -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
      default -> Literal.of(text).to(type).value();
    };
  }

  private List<Condition> truncated(Object value, int width) {
    if (value instanceof CharSequence prefix) {
      // A value shorter than the width was not cut, so longer strings are in other partitions.
      boolean whole = prefix.codePoints().count() < width;
      return List.of(is(whole ? Operation.EQ : Operation.STARTS_WITH, prefix.toString()));
    }
    Object end = null;
    if (value instanceof BigDecimal start) {
      int precision = ((Types.DecimalType) type).precision();
      BigDecimal next = start.add(BigDecimal.valueOf(width, start.scale()));
      if (start.precision() > precision) {
        throw new IllegalArgumentException("The partition starts below its column's range");
      }
      end = next.precision() > precision ? null : next;
    } else if (value instanceof Integer start && start <= Integer.MAX_VALUE - width) {
      end = start + width;
    } else if (value instanceof Long start && start <= Long.MAX_VALUE - width) {
      end = start + width;
    }
    return end == null
        ? List.of(is(Operation.GT_EQ, value))
        : List.of(is(Operation.GT_EQ, value), is(Operation.LT, end));
  }

  private Object moment(LocalDateTime time) {
    if (time.getYear() < 1 || time.getYear() > 9999) {
      throw new IllegalArgumentException("The year has no SQL literal");
    }
    if (type.typeId() == TypeID.DATE) {
      return DateTimeUtil.daysFromDate(time.toLocalDate());
    }
    return DateTimeUtil.microsFromTimestamp(time);
  }

  private static @Nullable ChronoUnit unitOf(PartitionField field) {
    return switch (field.transform().toString()) {
      case "year" -> ChronoUnit.YEARS;
      case "month" -> ChronoUnit.MONTHS;
      case "day" -> ChronoUnit.DAYS;
      case "hour" -> ChronoUnit.HOURS;
      default -> null;
    };
  }

  private Condition is(Operation operation, @Nullable Object value) {
    return new Condition(column, type, operation, value);
  }
}
