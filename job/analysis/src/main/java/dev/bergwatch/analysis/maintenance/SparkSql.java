package dev.bergwatch.analysis.maintenance;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.scan.Condition;
import dev.bergwatch.connectors.scan.PartitionFilter;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.event.MaintenanceAction;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;

/**
 * Writes Spark's {@code CALL} statements for one table. A {@code where} is SQL inside an SQL
 * string, so whatever is in it is quoted twice. No literal depends on the session's time zone.
 *
 * @param table the namespace's levels, then the name
 */
public record SparkSql(String catalog, List<String> table) {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  public static SparkSql of(TableName name, MaintenanceSettings settings) {
    return new SparkSql(settings.sparkCatalogOf(name.key(), name.catalog()), name.parts());
  }

  /** Refuses a name that Spark would read as another: it replaces {@code ${…}} before parsing. */
  static String checkedName(String name) {
    if (name.isEmpty() || name.contains("${")) {
      throw new IllegalArgumentException("expected a name that is not empty and has no ${");
    }
    return name;
  }

  String rewrite(
      MaintenanceAction action, PartitionFilter filter, SortedMap<String, String> options) {
    List<String> arguments = new ArrayList<>();
    if (!filter.conditions().isEmpty()) {
      String where =
          filter.conditions().stream()
              .map(SparkSql::condition)
              .collect(Collectors.joining(" AND "));
      arguments.add("where => " + string(where));
    }
    arguments.add(
        options.entrySet().stream()
            .map(option -> string(option.getKey()) + ", " + string(option.getValue()))
            .collect(Collectors.joining(", ", "options => map(", ")")));
    return call(action, arguments);
  }

  String rewriteManifests(int specId) {
    return call(MaintenanceAction.REWRITE_MANIFESTS, List.of("spec_id => " + specId));
  }

  /** Without arguments, the procedure follows the retention that the table has when it runs. */
  String expireSnapshots() {
    return call(MaintenanceAction.EXPIRE_SNAPSHOTS, List.of());
  }

  private String call(MaintenanceAction action, List<String> arguments) {
    // With its catalog, or a namespace that is named like a catalog would be taken for one.
    String name =
        Stream.concat(Stream.of(catalog), table.stream())
            .map(SparkSql::name)
            .collect(Collectors.joining("."));
    if (name.contains("${")) {
      throw new SetupException(
          "Spark cannot address a table whose name holds ${",
          "Rename the table, or exclude it from maintenance");
    }
    return "CALL %s.system.%s(%s)"
        .formatted(
            name(catalog),
            action.procedure(),
            Stream.concat(Stream.of("table => " + string(name)), arguments.stream())
                .collect(Collectors.joining(", ")));
  }

  private static String condition(Condition condition) {
    // Always quoted: bare, a column such as current_date or null would mean something else.
    String column =
        condition.column().stream().map(SparkSql::quoted).collect(Collectors.joining("."));
    return switch (condition.operation()) {
      case IS_NULL -> column + " IS NULL";
      case EQ -> column + " = " + literal(condition);
      case GT_EQ -> column + " >= " + literal(condition);
      case LT -> column + " < " + literal(condition);
      case STARTS_WITH -> "startswith(" + column + ", " + literal(condition) + ")";
      default -> throw new IllegalArgumentException("No SQL for " + condition.operation());
    };
  }

  private static String literal(Condition condition) {
    Object value = requireNonNull(condition.value());
    Type type = condition.type();
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG -> value.toString();
      case DECIMAL -> ((BigDecimal) value).toPlainString() + "BD";
      case DATE -> "DATE " + string(DateTimeUtil.daysToIsoDate((Integer) value));
      case TIMESTAMP -> {
        String time = DateTimeUtil.microsToIsoTimestamp((Long) value).replace('T', ' ');
        yield ((Types.TimestampType) type).shouldAdjustToUTC()
            ? "TIMESTAMP " + string(time + "+00:00")
            : "TIMESTAMP_NTZ " + string(time);
      }
      case BINARY ->
          "X'" + HexFormat.of().formatHex(ByteBuffers.toByteArray((ByteBuffer) value)) + "'";
      default -> string(value.toString());
    };
  }

  private static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : quoted(name);
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** A string literal on one line, with nothing in it that Spark or a terminal would act on. */
  private static String string(String text) {
    StringBuilder literal = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\'' || c == '\\') {
        literal.append('\\').append(c);
      } else if (text.startsWith("${", i)
          || Character.isISOControl(c)
          || Character.getType(c) == Character.FORMAT
          || (c != ' ' && Character.isWhitespace(c))) {
        literal.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        literal.append(c);
      }
    }
    return literal.append('\'').toString();
  }
}
