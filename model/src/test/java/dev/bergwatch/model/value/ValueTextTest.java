package dev.bergwatch.model.value;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.bergwatch.model.event.EventJson;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean        | 00               | false
          boolean        | 02               | true
          int            | 00000080         | -2147483648
          long           | ffffffffffffff7f | 9223372036854775807
          float          | cdcccc3d         | 0.1
          float          | 0000c07f         | NaN
          double         | 0000000000000080 | -0.0
          double         | 000000000000f0ff | -Infinity
          decimal(9,2)   | 058c             | 14.20
          decimal(9,2)   | fb               | -0.05
          decimal(9,0)   | ff00             | -256
          decimal(38,20) | 01               | 0.00000000000000000001
          decimal(19,2)  | 8000000000000000 | -92233720368547758.08
          date           | ffffffff         | 1969-12-31
          date           | a1c02c00         | +10000-01-01
          time           | 0100000000000000 | 00:00:00.000001
          timestamp      | ffffffffffffffff | 1969-12-31T23:59:59.999999
          timestamptz    | 40420f0000000000 | 1970-01-01T00:00:01+00:00
          timestamp_ns   | 0100000000000000 | 1970-01-01T00:00:00.000000001
          timestamptz_ns | ffffffffffffffff | 1969-12-31T23:59:59.999999999+00:00
          string         | 61e282ac         | a€
          binary         | 00FF             | 00ff
          fixed[4]       | 0a0b             | 0a0b
          uuid           | f79c3e09677c4bbda4793f349cb785e7 | f79c3e09-677c-4bbd-a479-3f349cb785e7
          geometry       | 0000000000003e400000000000002440 | POINT (30.0 10.0)
          geography      | 0000000000003e400000000000002440000000000000f03f | POINT Z (30.0 10.0 1.0)
          geometry       | 0000000000003e400000000000002440000000000000f87f000000000000f03f | POINT M (30.0 10.0 1.0)
          # A promoted column keeps its old, short bounds.
          long           | fbffffff         | -5
          double         | cdcccc3d         | 0.10000000149011612
          timestamp      | 01000000         | 1970-01-02T00:00:00
          timestamp_ns   | ffffff7f         | +5881580-07-11T00:00:00
          # Under an older schema no half of the value is dropped.
          int            | 0500000001000000 | 4294967301
          """)
  void aBoundReadsAsTheSpecSpellsIt(String type, String hex, String expected) {
    assertThat(ValueText.of(Types.fromTypeName(type)).bound(bytes(hex))).isEqualTo(expected);
  }

  @Test
  void aRoundDoubleAndItsNeighboursReadAsJacksonWritesThem() {
    Random random = new Random(1);
    ValueText text = ValueText.of(Types.DoubleType.get());
    for (int i = 0; i < 50_000; i++) {
      long limit = (long) Math.pow(10, 1 + random.nextInt(15));
      double round = random.nextLong(-limit, limit + 1) / Math.pow(10, random.nextInt(9));
      for (double value : List.of(round, Math.nextUp(round), Math.nextDown(round))) {
        assertThat(text.text(value)).isEqualTo(NumberOutput.toString(value, true));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "string, 6162e2",
    "string, eda080",
    "int, 0102",
    "boolean, ''",
    "'decimal(9,2)', ''",
    "date, ffffffffffffff7f",
    "time, ffffffffffffffff",
    "uuid, 0102",
    "geometry, 0102",
    "variant, 01ff",
    "unknown, 01"
  })
  void aBoundThatDoesNotDecodeLeavesTheBufferAsItWas(String type, String hex) {
    byte[] bound = HexFormat.of().parseHex(hex);
    TextBuffer out = new TextBuffer().append("kept");

    assertThat(ValueText.of(Types.fromTypeName(type)).writeJson(bound, 0, bound.length, out))
        .isFalse();
    assertThat(out).hasToString("kept");
  }

  @ParameterizedTest
  @CsvSource({
    "year, 56, 2026",
    "year, -1, 1969",
    "month, 672, 2026-01",
    "month, -1, 1969-12",
    "day, 20484, 2026-01-31",
    "hour, 491639, 2026-01-31-23",
    "hour, -1, 1969-12-31-23",
    "bucket[16], 7, 7",
    "zorder, 7, 7"
  })
  void aTransformedValueNeedsNoSourceColumn(String transform, int value, String expected) {
    assertThat(ValueText.of(Transforms.fromString(transform), null).text(value))
        .isEqualTo(expected);
  }

  @Test
  void javaValuesReadLikeTheirBounds() {
    UUID uuid = UUID.randomUUID();
    assertThat(ValueText.of(Types.UUIDType.get()).text(uuid)).isEqualTo(uuid.toString());
    assertThat(ValueText.of(Types.DateType.get()).text(1)).isEqualTo("1970-01-02");
    assertThat(ValueText.of(Types.FloatType.get()).text(0.1f)).isEqualTo("0.1");
    assertThat(ValueText.of(Types.StringType.get()).text(bytes("e2"))).isEqualTo("e2");
    assertThat(
            ValueText.of(Transforms.truncate(50), Types.DecimalType.of(9, 2))
                .text(new BigDecimal("-10.50")))
        .isEqualTo("-10.50");
  }

  @Test
  void anyStringStaysOneJsonString() {
    String hostile = "a\"},\\\n\u0000\u001b[31m é 😀".repeat(40);
    byte[] bound = TextBuffer.utf8(hostile);
    TextBuffer out = new TextBuffer();

    ValueText.of(Types.StringType.get()).writeJson(bound, 0, bound.length, out);

    assertThat(EventJson.tree(out.toBytes()).textValue()).isEqualTo(hostile);
  }

  @Test
  void aVariantBoundIsAnObjectOfTextsByPath() {
    VariantMetadata names = Variants.metadata("$['day']", "$['price']");
    ShreddedObject bounds = Variants.object(names);
    bounds.put("$['day']", Variants.ofIsoDate("2026-01-31"));
    bounds.put("$['price']", Variants.of(new BigDecimal("9.50")));
    ByteBuffer encoded =
        ByteBuffer.allocate(names.sizeInBytes() + bounds.sizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN);
    bounds.writeTo(encoded, names.writeTo(encoded, 0));

    assertThat(ValueText.of(Types.VariantType.get()).bound(encoded))
        .isEqualTo("{\"$['day']\":\"2026-01-31\",\"$['price']\":\"9.50\"}");
  }

  private static ByteBuffer bytes(String hex) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(hex));
  }
}
