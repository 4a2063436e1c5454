package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A table of random format version, types, partitioning and statistics, with a short history. */
final class RandomTable {
  private static final List<String> TYPES =
      List.of(
          "boolean",
          "int",
          "long",
          "float",
          "double",
          "decimal(9,2)",
          "decimal(18,6)",
          "decimal(38,10)",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "string",
          "uuid",
          "binary",
          "fixed[3]",
          "timestamp_ns",
          "timestamptz_ns");

  private final Random random;
  private final TestTable test;
  private int files;

  private RandomTable(Random random, TestTable test) {
    this.random = random;
    this.test = test;
  }

  static TestTable create(Lake lake, String name, Random random) {
    int format = 1 + random.nextInt(3);
    List<Types.NestedField> columns = new ArrayList<>();
    for (String type : TYPES) {
      if (format == 3 || !type.endsWith("_ns")) {
        int id = columns.size() + 1;
        columns.add(Types.NestedField.optional(id, "c " + id, Types.fromTypeName(type)));
      }
    }
    Schema schema = new Schema(columns);
    Map<String, String> properties =
        Map.of("format-version", "" + format, "commit.manifest.min-count-to-merge", "3");
    TestTable test = lake.create(name, schema, spec(schema, random), properties);
    new RandomTable(random, test).play(format);
    return test;
  }

  private static PartitionSpec spec(Schema schema, Random random) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (Types.NestedField column : schema.columns()) {
      String type = column.type().toString();
      String name = column.name();
      // Plain Avro, which rewrites these files, cannot read Java's fixed partition values.
      if (type.startsWith("fixed") || random.nextInt(3) > 0) {
        continue;
      }
      int choice = random.nextInt(6);
      if (choice < 4 && type.startsWith("timestamp")) {
        List.<Consumer<String>>of(spec::year, spec::month, spec::day, spec::hour)
            .get(choice)
            .accept(name);
      } else if (choice < 2 && type.matches("int|long|string|binary|decimal.*")) {
        spec.truncate(name, 10);
      } else if (choice == 2 && !type.matches("boolean|float|double")) {
        spec.bucket(name, 16);
      } else if (choice == 3) {
        spec.alwaysNull(name);
      } else {
        spec.identity(name);
      }
    }
    return spec.build();
  }

  private void play(int format) {
    List<DataFile> first = append();
    append();
    append();
    test.delete(first.subList(0, 1));
    List<DataFile> last = append();
    if (format == 2) {
      test.addDeletes(
          List.of(
              TestFiles.positionDeletes(test.table(), last.get(0)),
              TestFiles.equalityDeletes(test.table(), last.get(0))));
    } else if (format == 3) {
      test.addDeletes(TestFiles.deletionVectors(test.table(), last));
    }
  }

  private List<DataFile> append() {
    AppendFiles append =
        random.nextBoolean() ? test.table().newAppend() : test.table().newFastAppend();
    return TestTable.commit(
        append, Stream.generate(this::file).limit(2 + random.nextInt(6)).toList());
  }

  private DataFile file() {
    PartitionSpec spec = test.table().spec();
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < partition.size(); i++) {
      if (random.nextInt(5) > 0 && !spec.fields().get(i).transform().isVoid()) {
        boolean period = spec.fields().get(i).transform().toString().matches("year|month|day|hour");
        partition.set(i, period ? random.nextInt(900) - 300 : value(partition.getType(i)));
      }
    }
    Function<Type, Long> count = type -> random.nextLong() >>> (1 + random.nextInt(63));
    Function<Type, ByteBuffer> bound = type -> Conversions.toByteBuffer(type, value(type));
    long records = 1 + random.nextInt(1000);
    Metrics metrics =
        new Metrics(
            records, some(count), some(count), some(count), some(count), some(bound), some(bound));
    DataFiles.Builder file =
        DataFiles.builder(spec)
            .withPath(
                "s3://lake/data/" + text() + "-" + files++ + (files % 3 == 0 ? ".orc" : ".parquet"))
            .withFileSizeInBytes(count.apply(null))
            .withMetrics(metrics);
    return (spec.fields().isEmpty() ? file : file.withPartition(partition)).build();
  }

  private <T> Map<Integer, T> some(Function<Type, T> statistic) {
    if (random.nextInt(6) == 0) {
      return null;
    }
    List<Types.NestedField> columns = new ArrayList<>(test.table().schema().columns());
    Collections.shuffle(columns, random);
    Map<Integer, T> byId = new LinkedHashMap<>();
    columns
        .subList(0, random.nextInt(columns.size() + 1))
        .forEach(column -> byId.put(column.fieldId(), statistic.apply(column.type())));
    return byId;
  }

  private Object value(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER -> random.nextInt() >> random.nextInt(32);
      case DATE -> random.nextInt(2_000_000) - 700_000;
      case LONG, TIMESTAMP_NANO -> random.nextLong() >> random.nextInt(64);
      case TIMESTAMP -> random.nextLong() >> (8 + random.nextInt(56));
      case TIME -> random.nextLong(86_400_000_000L);
      case FLOAT -> Float.intBitsToFloat(random.nextInt() & ~(1 << 23));
      case DOUBLE -> Double.longBitsToDouble(random.nextLong() & ~(1L << 52));
      case STRING -> text();
      case UUID -> new UUID(random.nextLong(), random.nextLong());
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        BigInteger digits = new BigInteger(random.nextInt(3 * decimal.precision()), random);
        yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
      }
      default -> {
        byte[] bytes = new byte[type.typeId() == Type.TypeID.FIXED ? 3 : random.nextInt(8)];
        random.nextBytes(bytes);
        yield ByteBuffer.wrap(bytes);
      }
    };
  }

  private String text() {
    List<String> pieces = List.of("a", "Z", " ", "\"", "\\", "\n", "é", "€", "😀");
    return random
        .ints(random.nextInt(6), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(Collectors.joining());
  }
}
