package dev.bergwatch.connectors.scan.filter;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FilterParserTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.IntegerType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "ts", Types.TimestampType.withZone()),
          optional(4, "local", Types.TimestampType.withoutZone()),
          optional(5, "day", Types.DateType.get()),
          optional(6, "amount", Types.DecimalType.of(10, 2)),
          optional(7, "at", Types.StructType.of(optional(20, "zip code", Types.LongType.get()))),
          optional(8, "tags", Types.ListType.ofOptional(21, Types.StringType.get())),
          optional(9, "paid", Types.BooleanType.get()),
          optional(10, "nanos", Types.TimestampNanoType.withZone()),
          optional(11, "hash", Types.FixedType.ofLength(2)));
  private static final long FEBRUARY_MICROS = 1_769_904_000_000_000L;

  static Stream<Arguments> filters() {
    Expression one = Expressions.equal("id", 1);
    Expression two = Expressions.equal("id", 2);
    Expression paid = Expressions.equal("paid", true);
    return Stream.of(
        Arguments.of(
            "id = 1 or id == 2 AND paid = TRUE", Expressions.or(one, Expressions.and(two, paid))),
        Arguments.of(
            "(ID = 1 or id = 2) and not paid = true",
            Expressions.and(Expressions.or(one, two), Expressions.not(paid))),
        Arguments.of("id<>-3", Expressions.notEqual("id", -3)),
        Arguments.of("id < 9999999999", Expressions.alwaysTrue()),
        Arguments.of("name = 'O''Neil; --'", Expressions.equal("name", "O'Neil; --")),
        Arguments.of("name like 'ab%'", Expressions.startsWith("name", "ab")),
        Arguments.of("id not in (1, 2)", Expressions.not(Expressions.in("id", 1, 2))),
        Arguments.of(
            "id between 1 and 2",
            Expressions.and(
                Expressions.greaterThanOrEqual("id", 1), Expressions.lessThanOrEqual("id", 2))),
        Arguments.of("at.\"zip code\" is not null", Expressions.notNull("at.zip code")),
        Arguments.of("`tags` IS NULL", Expressions.isNull("tags")),
        Arguments.of("ts >= '2026-02-01'", Expressions.greaterThanOrEqual("ts", FEBRUARY_MICROS)),
        Arguments.of(
            "ts > TIMESTAMP '2026-02-01 02:00+02:00'",
            Expressions.greaterThan("ts", FEBRUARY_MICROS)),
        Arguments.of(
            "local <= '2026-01-31T19:00:00.000-05'",
            Expressions.lessThanOrEqual("local", FEBRUARY_MICROS)),
        Arguments.of("nanos = '2026-02-01 00:00:00Z'", Expressions.equal("nanos", FEBRUARY_MICROS)),
        Arguments.of("day = date '1970-01-03'", Expressions.equal("day", 2)),
        Arguments.of("amount = 5", Expressions.equal("amount", new BigDecimal("5.00"))),
        Arguments.of(
            "hash = X'00ff'", Expressions.equal("hash", ByteBuffer.wrap(new byte[] {0, -1}))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("filters")
  void bindsToWhatIcebergsOwnBuildersGive(String filter, Expression expected) {
    assertThat(bound(FilterParser.parse(filter, SCHEMA))).isEqualTo(bound(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~                    | expected a column but found the end
          idd = 1               | no column idd
          tags.element = 'a'    | no column tags.element
          id = 1 id = 2         | found 'id' at position 8
          (id = 1               | expected ) but found the end
          id in ()              | expected a value
          name = eu             | expected a value but found 'eu'
          name = 'eu            | never closed
          name = null           | nothing compares with NULL
          name like '%a'        | only a prefix
          id = 1.5              | '1.5' is not a value of id
          id = 1e999999999      | is not a value of id
          amount = 1.234        | is not a value of amount
          ts > '2026-02-30'     | is not a value of ts
          nanos > '9999-01-01'  | is not a value of nanos
          hash = '00'           | is not a value of hash
          tags = 'a'            | tags is a list
          id = 1;               | unexpected ';' at position 7
          """)
  void aMistakeIsNamed(String filter, String problem) {
    assertThatThrownBy(() -> FilterParser.parse(filter, SCHEMA))
        .isInstanceOf(BadFilterException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void nestingIsBounded() {
    assertThatThrownBy(() -> FilterParser.parse("(".repeat(100_000), SCHEMA))
        .hasMessageContaining("more than 500 terms");
  }

  private static String bound(Expression expression) {
    return Binder.bind(SCHEMA.asStruct(), expression, true).toString();
  }
}
