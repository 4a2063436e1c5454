package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bergwatch.connectors.scan.PartitionFilter;
import dev.bergwatch.connectors.scan.PartitionFilters;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.policy.Masking;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** From a partition as events spell it to a statement. Real Spark runs them in job/spark-check. */
class SparkSqlTest {
  private static final SparkSql ORDERS = new SparkSql("lake", List.of("sales", "orders"));

  static Stream<Arguments> filters() {
    return Stream.of(
        arguments("string", "identity", "eu", "`c` = 'eu'"),
        arguments("string", "identity", null, "`c` IS NULL"),
        arguments(
            "string",
            "identity",
            "it's a\\b\n${env:HOME}",
            "`c` = 'it\\'s a\\\\b\\u000a\\u0024{env:HOME}'"),
        arguments("boolean", "identity", "false", "`c` = false"),
        arguments("decimal(9,2)", "identity", "-12.50", "`c` = -12.50BD"),
        arguments("binary", "identity", "00ff", "`c` = X'00ff'"),
        arguments("date", "identity", "1969-12-31", "`c` = DATE '1969-12-31'"),
        arguments(
            "timestamptz",
            "identity",
            "2026-01-31T01:02:03.000004+00:00",
            "`c` = TIMESTAMP '2026-01-31 01:02:03.000004+00:00'"),
        arguments("date", "year", "1969", "`c` >= DATE '1969-01-01' AND `c` < DATE '1970-01-01'"),
        arguments(
            "timestamp",
            "month",
            "2026-12",
            "`c` >= TIMESTAMP_NTZ '2026-12-01 00:00:00' AND `c` < TIMESTAMP_NTZ '2027-01-01 00:00:00'"),
        arguments(
            "timestamptz",
            "day",
            "2026-01-31",
            "`c` >= TIMESTAMP '2026-01-31 00:00:00+00:00' AND `c` < TIMESTAMP '2026-02-01 00:00:00+00:00'"),
        arguments(
            "timestamptz",
            "hour",
            "1969-12-31-23",
            "`c` >= TIMESTAMP '1969-12-31 23:00:00+00:00' AND `c` < TIMESTAMP '1970-01-01 00:00:00+00:00'"),
        arguments("string", "truncate[3]", "a%_", "startswith(`c`, 'a%_')"),
        arguments("string", "truncate[3]", "😀😀", "`c` = '😀😀'"),
        arguments("long", "truncate[10]", "-10", "`c` >= -10 AND `c` < 0"),
        arguments("int", "truncate[10]", "2147483640", "`c` >= 2147483640"),
        arguments("decimal(4,2)", "truncate[50]", "10.50", "`c` >= 10.50BD AND `c` < 11.00BD"),
        arguments("decimal(4,2)", "truncate[50]", "99.50", "`c` >= 99.50BD"));
  }

  @ParameterizedTest
  @MethodSource("filters")
  void aPartitionBecomesItsFilter(String type, String transform, String value, String where) {
    PartitionFilter filter = filter(type, transform, value).orElseThrow();

    assertThat(
            ORDERS.rewrite(
                MaintenanceAction.REWRITE_DATA_FILES, filter, new TreeMap<>(Map.of("k", "v"))))
        .isEqualTo(
            "CALL lake.system.rewrite_data_files(table => 'lake.sales.orders', where => '%s', options => map('k', 'v'))",
            where.replace("\\", "\\\\").replace("'", "\\'"));
  }

  @ParameterizedTest
  @CsvSource({"long, bucket[8], 3", "double, identity, 0.0", "timestamp_ns, day, 2026-01-31"})
  void aFieldThatNoFilterSelectsIsLeftOut(String type, String transform, String value) {
    assertThat(filter(type, transform, value)).contains(PartitionFilter.WHOLE_TABLE);
  }

  @ParameterizedTest
  @CsvSource({
    "date, day, +10000-01-01",
    "date, identity, 0000-01-01",
    "date, identity, soon",
    "int, identity, x",
    "boolean, identity, ***"
  })
  void aValueWithoutALiteralHasNoSlice(String type, String transform, String value) {
    assertThat(filter(type, transform, value)).isEmpty();
  }

  @Test
  void namesAreQuotedForBothLevels() {
    assertThat(new SparkSql("my-lake", List.of("a.b", "it's `x`")).expireSnapshots())
        .isEqualTo(
            "CALL `my-lake`.system.expire_snapshots(table => '`my-lake`.`a.b`.`it\\'s ``x```')");
  }

  @Test
  void aNameThatSparkWouldReadAsAnotherIsRefused() {
    assertThatThrownBy(new SparkSql("lake", List.of("db", "orders${x}"))::expireSnapshots)
        .hasMessageContaining("Spark cannot address");
  }

  private static Optional<PartitionFilter> filter(String type, String transform, String value) {
    Schema schema = new Schema(Types.NestedField.optional(1, "c", Types.fromPrimitiveString(type)));
    PartitionSpec spec =
        PartitionSpecParser.fromJson(
            schema,
            "{\"spec-id\":0,\"fields\":[{\"name\":\"p\",\"transform\":\"%s\",\"source-id\":1,\"field-id\":1000}]}"
                .formatted(transform));
    TableMetadata table =
        TableMetadata.newTableMetadata(schema, spec, "/nowhere", Map.of("format-version", "3"));
    return new PartitionFilters(table, Masking.DEFAULT)
        .named(0, Collections.singletonMap("p", value));
  }
}
