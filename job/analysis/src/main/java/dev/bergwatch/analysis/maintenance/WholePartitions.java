package dev.bergwatch.analysis.maintenance;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.scan.Condition;
import dev.bergwatch.connectors.scan.PartitionFilter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The {@code WHERE} of a compaction in Trino and in Athena, which is built on it. Both refuse one
 * unless they can prove that it selects whole partitions, under every spec that has files.
 */
record WholePartitions(Table table, PartitionFilter filter) {
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  /**
   * Why the engine would refuse the clause.
   *
   * @param truncatable the types of which it can select a truncated range
   */
  @Nullable String obstacle(String engine, Set<TypeID> truncatable) {
    String what = unselectable(truncatable);
    return what == null
        ? null
        : "%s cannot select %s. It can only compact the whole table.".formatted(engine, what);
  }

  /** With a space before it; empty for the whole table. */
  String clause(UnaryOperator<String> identifier) {
    return filter.conditions().isEmpty()
        ? ""
        : filter.conditions().stream()
            .map(condition -> condition(condition, identifier))
            .collect(Collectors.joining(" AND ", " WHERE ", ""));
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A quoted name has no escapes, so a line break or a terminal's code would stay in it. */
  static boolean printable(List<String> names) {
    return names.stream().allMatch(name -> Text.safe(name).equals(name));
  }

  private @Nullable String unselectable(Set<TypeID> truncatable) {
    if (!filter.conditions().stream().map(Condition::column).allMatch(WholePartitions::printable)) {
      return "by a column whose name holds a control character";
    }
    for (PartitionField field : table.spec().fields()) {
      if (!filter.partition().containsKey(field.name())) {
        continue;
      }
      TypeID type = table.schema().findType(field.sourceId()).typeId();
      boolean truncated = field.transform().toString().startsWith("truncate");
      if (filter.partition().get(field.name()) != null
          && (type == TypeID.UUID || (truncated && !truncatable.contains(type)))) {
        return "a partition by a " + (truncated ? "truncated " : "") + Text.words(type);
      }
      if (!inEverySpec(field)) {
        return "this partition while files of a spec without its fields remain";
      }
    }
    return null;
  }

  private boolean inEverySpec(PartitionField field) {
    return table.specs().size() == 1
        || table.currentSnapshot().allManifests(table.io()).stream()
            .map(ManifestFile::partitionSpecId)
            .distinct()
            .allMatch(specId -> has(requireNonNull(table.specs().get(specId)), field));
  }

  private static boolean has(PartitionSpec spec, PartitionField field) {
    return spec.getFieldsBySourceId(field.sourceId()).stream()
        .anyMatch(other -> other.transform().toString().equals(field.transform().toString()));
  }

  private static String condition(Condition condition, UnaryOperator<String> identifier) {
    String column = condition.column().stream().map(identifier).collect(Collectors.joining("."));
    return switch (condition.operation()) {
      case IS_NULL -> column + " IS NULL";
      case EQ -> column + " = " + literal(condition);
      case GT_EQ -> column + " >= " + literal(condition);
      case LT -> column + " < " + literal(condition);
      default -> throw new IllegalArgumentException("No SQL for " + condition.operation());
    };
  }

  private static String literal(Condition condition) {
    Object value = requireNonNull(condition.value());
    return switch (condition.type().typeId()) {
      case BOOLEAN, INTEGER, LONG -> value.toString();
      case DECIMAL -> "DECIMAL " + string(((BigDecimal) value).toPlainString());
      case DATE -> "DATE " + string(DateTimeUtil.daysToIsoDate((Integer) value));
      case TIMESTAMP -> {
        String zone = ((Types.TimestampType) condition.type()).shouldAdjustToUTC() ? " UTC" : "";
        yield "TIMESTAMP "
            + string(MICROS.format(DateTimeUtil.timestampFromMicros((Long) value)) + zone);
      }
      case BINARY ->
          "X'" + HexFormat.of().formatHex(ByteBuffers.toByteArray((ByteBuffer) value)) + "'";
      default -> string(value.toString());
    };
  }

  /** A string literal on one line, with nothing in it that a terminal would act on. */
  private static String string(String text) {
    String literal = "'" + text.replace("'", "''") + "'";
    if (printable(List.of(text))) {
      return literal;
    }
    return literal
        .codePoints()
        .mapToObj(
            c ->
                c == '\\' || !printable(List.of(Character.toString(c)))
                    ? "\\+%06X".formatted(c)
                    : Character.toString(c))
        .collect(Collectors.joining("", "U&", ""));
  }
}
