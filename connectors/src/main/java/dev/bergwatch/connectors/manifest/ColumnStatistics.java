package dev.bergwatch.connectors.manifest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
  private static final int MAX_COLUMNS = 100_000;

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
  private int distinct;

  /**
   * Reads one map, which Iceberg stores as an array of key and value records. Nearly all of a
   * manifest passes through here, so this is one loop and not a step for each field.
   */
  static Step<ManifestEntry> step(Schema schema, int kind) {
    return Step.optional(
        schema,
        array -> {
          List<Schema.Field> pair = array.getElementType().getFields();
          boolean keyFirst = !pair.get(0).name().equals("value");
          Schema key = pair.get(keyFirst ? 0 : 1).schema();
          Schema value = pair.get(keyFirst ? 1 : 0).schema();
          if (pair.size() != 2 || !isNumber(key)) {
            throw Step.unexpected(array, "a map by field id");
          }
          int branch = valueBranch(value, kind);
          return (in, entry) -> entry.statistics.read(in, kind, keyFirst, branch);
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

  void clear() {
    for (int i = 0; i < present.size(); i++) {
      present.get(i).kinds = 0;
    }
    present.clear();
    sorted = true;
  }

  private void read(Block in, int kind, boolean keyFirst, int branch) throws IOException {
    for (long count = in.readItemCount(); count > 0; count = in.readItemCount()) {
      for (long i = 0; i < count; i++) {
        int id = keyFirst ? in.decoder().readInt() : 0;
        boolean set = branch < 0 || in.decoder().readIndex() == branch;
        long number = set && kind < LOWER ? in.decoder().readLong() : 0;
        if (set && kind >= LOWER) {
          in.readBytes(early);
        }
        id = keyFirst ? id : in.decoder().readInt();
        if (set) {
          put(columns.get(id), kind, number);
        }
      }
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
    if (++distinct > MAX_COLUMNS) {
      throw new IllegalArgumentException("it is over the limit of 100,000 columns");
    }
    return new Column(id);
  }

  /** The union branch that holds the value, or -1 if there is no union. */
  private static int valueBranch(Schema value, int kind) {
    List<Schema> types = value.isUnion() ? value.getTypes() : List.of(value);
    int branch = types.get(0).getType() == Schema.Type.NULL ? types.size() - 1 : 0;
    Schema type = types.get(branch);
    boolean fits = kind < LOWER ? isNumber(type) : type.getType() == Schema.Type.BYTES;
    if (!fits || types.size() > (value.isNullable() ? 2 : 1)) {
      throw Step.unexpected(value, "a column statistic");
    }
    return value.isUnion() ? branch : -1;
  }

  private static boolean isNumber(Schema schema) {
    return schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG;
  }
}
