package dev.bergwatch.connectors.manifest;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** How to read the entries of manifest lists that have one Avro schema. Immutable. */
final class ListLayout {
  static final ParsedOnce<ListLayout> CACHE = new ParsedOnce<>(ListLayout::new);

  private static final int FIRST_ID = 500;
  private static final int MAX_RANGES = 10_000;

  /** The spec's field ids, for writers that leave them out. */
  private static final Map<String, Integer> IDS =
      Map.ofEntries(
          Map.entry("manifest_path", 500),
          Map.entry("manifest_length", 501),
          Map.entry("partition_spec_id", 502),
          Map.entry("added_snapshot_id", 503),
          Map.entry("added_files_count", 504),
          Map.entry("added_data_files_count", 504),
          Map.entry("existing_files_count", 505),
          Map.entry("existing_data_files_count", 505),
          Map.entry("deleted_files_count", 506),
          Map.entry("deleted_data_files_count", 506),
          Map.entry("partitions", 507),
          Map.entry("contains_null", 509),
          Map.entry("lower_bound", 510),
          Map.entry("upper_bound", 511),
          Map.entry("added_rows_count", 512),
          Map.entry("existing_rows_count", 513),
          Map.entry("deleted_rows_count", 514),
          Map.entry("sequence_number", 515),
          Map.entry("min_sequence_number", 516),
          Map.entry("content", 517),
          Map.entry("first_row_id", 520));

  private final Step<Row> entry;

  private ListLayout(String avroSchema) {
    entry = Step.record(Step.parse(avroSchema), ListLayout::field);
  }

  ListedManifest read(Block in) throws IOException {
    Row row = new Row();
    entry.read(in, row);
    if (!row.path.present()) {
      throw new IOException("an entry has no manifest path");
    }
    return new ListedManifest(
        row.path.text(),
        row.orZero(501),
        (int) row.orZero(502),
        row.orZero(517) != 0,
        row.orZero(515),
        row.orZero(516),
        row.number(503),
        row.count(504),
        row.count(505),
        row.count(506),
        row.number(512),
        row.number(513),
        row.number(514),
        row.number(520),
        List.copyOf(row.ranges));
  }

  private static Step<Row> field(Schema.Field field) {
    Schema type = field.schema();
    int id = Step.id(field, IDS);
    return switch (id) {
      case 500 -> Step.bytes(type, row -> row.path);
      case 507 -> Step.array(type, ListLayout::range);
      case 510 -> Step.bytes(type, row -> row.lower);
      case 511 -> Step.bytes(type, row -> row.upper);
      default ->
          IDS.containsValue(id)
              ? Step.number(type, (row, value) -> row.numbers[id - FIRST_ID] = value)
              : Step.skip(type);
    };
  }

  private static Step<Row> range(Schema summary) {
    Step<Row> fields = Step.record(summary, ListLayout::field);
    return (in, row) -> {
      if (row.ranges.size() == MAX_RANGES) {
        throw new OverLimitException("an entry", "10,000 partition fields");
      }
      row.lower.clear();
      row.upper.clear();
      fields.read(in, row);
      row.ranges.add(
          new ListedManifest.Range(row.orZero(509) != 0, copy(row.lower), copy(row.upper)));
    };
  }

  private static @Nullable ByteBuffer copy(ByteSlice bound) {
    return bound.present() ? ByteBuffer.wrap(bound.copy()) : null;
  }

  /** An entry while it is read, with its numbers by field id. */
  private static final class Row {
    final @Nullable Long[] numbers = new Long[21];
    final ByteSlice path = new ByteSlice();
    final ByteSlice lower = new ByteSlice();
    final ByteSlice upper = new ByteSlice();
    final List<ListedManifest.Range> ranges = new ArrayList<>();

    @Nullable Long number(int id) {
      return numbers[id - FIRST_ID];
    }

    long orZero(int id) {
      return Objects.requireNonNullElse(number(id), 0L);
    }

    @Nullable Integer count(int id) {
      Long count = number(id);
      return count == null ? null : Integer.valueOf(count.intValue());
    }
  }
}
