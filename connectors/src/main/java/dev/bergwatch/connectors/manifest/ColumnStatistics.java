package dev.bergwatch.connectors.manifest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;

/** An entry's six maps of statistics, gathered by column into objects that are reused. */
final class ColumnStatistics {
  static final int SIZE = 0;
  static final int VALUES = 1;
  static final int NULLS = 2;
  static final int NANS = 3;
  static final int LOWER = 4;
  static final int UPPER = 5;

  /** Distinct field ids in one manifest. */
  static final int MAX_COLUMNS = 100_000;

  static final class Column {
    final int id;
    final long[] counts = new long[LOWER];
    final ByteSlice lower = new ByteSlice();
    final ByteSlice upper = new ByteSlice();
    private int kinds;

    Column(int id) {
      this.id = id;
    }

    boolean has(int kind) {
      return (kinds & (1 << kind)) != 0;
    }
  }

  private final ById<Column> columns = new ById<>(this::newColumn);
  private final List<Column> present = new ArrayList<>();
  private final ByteSlice early = new ByteSlice();
  private boolean sorted = true;
  private final List<Integer> newIds = new ArrayList<>();
  private int distinct;

  // The pair that is being read, in a form other than the usual one.
  private long pairId;
  private long pairCount;

  /** Reads one map by field id, which Iceberg stores as an array of key and value records. */
  static Step<ManifestEntry> step(Schema schema, int kind) {
    return Step.optional(
        schema,
        map -> {
          if (map.getType() == Schema.Type.ARRAY && isUsualPair(map.getElementType(), kind)) {
            return (in, entry) -> entry.statistics.readUsual(in, kind);
          }
          Step<ColumnStatistics> pair = anyPair(map, kind);
          return Step.repeated((in, entry) -> entry.statistics.readPair(in, pair, kind));
        });
  }

  /** The columns that have any statistic, by id. */
  List<Column> present() {
    if (!sorted) {
      present.sort(Comparator.comparingInt(column -> column.id));
      sorted = true;
    }
    return present;
  }

  static OverLimitException tooManyColumns() {
    return new OverLimitException("it", "100,000 columns");
  }

  /** The field ids that were first met since the last call. */
  void moveNewIdsTo(Set<Integer> ids) {
    ids.addAll(newIds);
    newIds.clear();
  }

  void clear() {
    for (int i = 0; i < present.size(); i++) {
      present.get(i).kinds = 0;
    }
    present.clear();
    sorted = true;
  }

  /** Nearly all of a manifest passes through here, so it is one loop and not a step a field. */
  private void readUsual(Block in, int kind) throws IOException {
    for (long count = in.readItemCount(); count > 0; count = in.readItemCount()) {
      for (long i = 0; i < count; i++) {
        int id = in.readInt();
        long number = 0;
        if (kind < LOWER) {
          number = in.readLong();
        } else {
          in.readBytes(early);
        }
        put(columns.get(id), kind, number);
      }
    }
  }

  /** A pair that is null, or has a null key or value, says nothing. */
  private void readPair(Block in, Step<ColumnStatistics> pair, int kind) throws IOException {
    pairId = ManifestEntry.ABSENT;
    pairCount = ManifestEntry.ABSENT;
    early.clear();
    pair.read(in, this);
    if (pairId != ManifestEntry.ABSENT && (pairCount != ManifestEntry.ABSENT || early.present())) {
      put(columns.get(Math.toIntExact(pairId)), kind, pairCount);
    }
  }

  private void put(Column column, int kind, long number) {
    if (column.kinds == 0) {
      sorted &= present.isEmpty() || present.get(present.size() - 1).id < column.id;
      present.add(column);
    }
    column.kinds |= 1 << kind;
    if (kind < LOWER) {
      column.counts[kind] = number;
    } else {
      (kind == LOWER ? column.lower : column.upper).point(early.data, early.offset, early.length);
    }
  }

  private Column newColumn(int id) {
    newIds.add(id);
    if (++distinct > MAX_COLUMNS) {
      throw tooManyColumns();
    }
    return new Column(id);
  }

  private static boolean isUsualPair(Schema pair, int kind) {
    if (pair.getType() != Schema.Type.RECORD || pair.getFields().size() != 2) {
      return false;
    }
    Schema.Field key = pair.getFields().get(0);
    Schema value = pair.getFields().get(1).schema();
    return isKey(pair, key)
        && isNumber(key.schema())
        && (kind < LOWER ? isNumber(value) : value.getType() == Schema.Type.BYTES);
  }

  /** As a general Avro writer may make it: with unions anywhere, or as a map with text keys. */
  private static Step<ColumnStatistics> anyPair(Schema map, int kind) {
    if (map.getType() == Schema.Type.MAP) {
      Step<ColumnStatistics> value = value(map.getValueType(), kind);
      return (in, to) -> {
        in.readBytes(to.early);
        to.pairId = Integer.parseInt(to.early.text());
        to.early.clear();
        value.read(in, to);
      };
    } else if (map.getType() != Schema.Type.ARRAY) {
      throw Step.unexpected(map, "a map by field id");
    }
    return Step.optional(
        map.getElementType(), pair -> Step.record(pair, field -> part(pair, field, kind)));
  }

  private static Step<ColumnStatistics> part(Schema pair, Schema.Field field, int kind) {
    if (isKey(pair, field)) {
      return Step.number(field.schema(), (to, id) -> to.pairId = id);
    }
    boolean isValue = field.name().equals("value") || pair.getFields().size() == 2;
    return isValue ? value(field.schema(), kind) : Step.skip(field.schema());
  }

  /** By its name; failing that, the first field that is not called the value. */
  private static boolean isKey(Schema pair, Schema.Field field) {
    int first = pair.getFields().get(0).name().equals("value") ? 1 : 0;
    return pair.getField("key") != null ? field.name().equals("key") : field.pos() == first;
  }

  private static Step<ColumnStatistics> value(Schema schema, int kind) {
    return kind < LOWER
        ? Step.number(schema, (to, count) -> to.pairCount = count)
        : Step.bytes(schema, to -> to.early);
  }

  private static boolean isNumber(Schema schema) {
    return schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG;
  }
}
