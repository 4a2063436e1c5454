package dev.bergwatch.connectors.manifest;

import static dev.bergwatch.connectors.manifest.ColumnStatistics.LOWER;
import static dev.bergwatch.connectors.manifest.ColumnStatistics.NANS;
import static dev.bergwatch.connectors.manifest.ColumnStatistics.NULLS;
import static dev.bergwatch.connectors.manifest.ColumnStatistics.UPPER;
import static dev.bergwatch.connectors.manifest.ColumnStatistics.VALUES;

import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.value.BoundOrder;
import dev.bergwatch.model.value.Columns;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One column's statistics, summed file by file. */
final class ColumnSum {
  /** Longer bounds come only from the metrics mode {@code full}, and count as unknown. */
  private static final int MAX_BOUND_BYTES = 256;

  private final Columns.Column column;
  private final BoundOrder order;

  // By kind of count.
  private final long[] counts = new long[LOWER];
  private final long[] rowsCounted = {-1, -1, -1, -1};

  private final Extreme lower = new Extreme(-1);
  private final Extreme upper = new Extreme(1);
  private long boundedRows;
  private long mostNulls;
  private @Nullable String nullsFile;

  private @Nullable FileJson manifest;
  private boolean takesBounds;

  /** Whether a bound counted as unknown only because no file before it had a wider one. */
  private boolean metUnreadableExtreme;

  ColumnSum(Columns.Column column) {
    this.column = column;
    this.order = BoundOrder.of(column.type());
  }

  void add(ColumnStatistics.Column statistics, FileJson json, ManifestEntry file) {
    for (int kind = VALUES; kind <= NANS; kind++) {
      if (statistics.has(kind) && statistics.counts[kind] >= 0) {
        counts[kind] += statistics.counts[kind];
        rowsCounted[kind] = Math.max(0, rowsCounted[kind]) + file.recordCount;
      }
    }
    long nulls = statistics.has(NULLS) ? statistics.counts[NULLS] : 0;
    if (nulls > mostNulls) {
      mostNulls = nulls;
      nullsFile = file.path();
    }
    if (takesBoundsOf(json)) {
      boolean hasLower = statistics.has(LOWER) && lower.offer(statistics.lower, file);
      boolean hasUpper = statistics.has(UPPER) && upper.offer(statistics.upper, file);
      long nans = statistics.has(NANS) ? statistics.counts[NANS] : 0;
      long values = statistics.has(VALUES) ? statistics.counts[VALUES] : file.recordCount;
      if ((hasLower && hasUpper) || nulls + nans >= values) {
        boundedRows += file.recordCount;
      }
    }
  }

  Columns.Column column() {
    return column;
  }

  /**
   * Takes over a part's counts. The part keeps its extremes, so that it seldom finds new ones.
   *
   * @return false if its result depends on files that the part has not seen
   */
  boolean takeFrom(ColumnSum part) {
    for (int kind = VALUES; kind <= NANS; kind++) {
      if (part.rowsCounted[kind] >= 0) {
        counts[kind] += part.counts[kind];
        rowsCounted[kind] = Math.max(0, rowsCounted[kind]) + part.rowsCounted[kind];
      }
    }
    if (part.mostNulls > mostNulls) {
      mostNulls = part.mostNulls;
      nullsFile = part.nullsFile;
    }
    if (Objects.equals(part.column.type(), column.type())) {
      lower.takeFrom(part.lower);
      upper.takeFrom(part.upper);
      boundedRows += part.boundedRows;
    }
    Arrays.fill(part.counts, 0);
    Arrays.fill(part.rowsCounted, -1);
    part.boundedRows = 0;
    return !part.metUnreadableExtreme;
  }

  /** The function gives a path its place among the sample files. */
  ColumnTotal total(Function<@Nullable String, @Nullable Integer> sample) {
    long rows = Math.max(rowsCounted[VALUES], Math.max(rowsCounted[NULLS], rowsCounted[NANS]));
    String least = lower.text();
    String greatest = upper.text();
    return new ColumnTotal(
        column.id(),
        column.name(),
        column.typeName(),
        Math.max(0, rows),
        count(VALUES, rows),
        count(NULLS, rows),
        count(NANS, rows),
        boundedRows,
        least,
        greatest,
        sample.apply(nullsFile),
        sample.apply(least == null ? null : lower.file),
        sample.apply(greatest == null ? null : upper.file));
  }

  /** A count that some of the counted files lack is not known. */
  private @Nullable Long count(int kind, long rows) {
    return rows >= 0 && rowsCounted[kind] == rows ? Long.valueOf(counts[kind]) : null;
  }

  /** After REPLACE TABLE, an id can mean another column in another manifest. */
  @SuppressWarnings("ReferenceEquality") // There is one encoder for each manifest.
  private boolean takesBoundsOf(FileJson json) {
    if (json != manifest) {
      manifest = json;
      Columns.Column there = json.column(column.id());
      takesBounds = !there.hidden() && Objects.equals(there.type(), column.type());
    }
    return takesBounds;
  }

  /** The least or the greatest bound so far, and the first file that had it. */
  private final class Extreme {
    private final int direction;
    private byte[] bound = {};
    private @Nullable String file;

    Extreme(int direction) {
      this.direction = direction;
    }

    /** Returns false if the bound is of no use. */
    boolean offer(ByteSlice next, ManifestEntry of) {
      if (next.length > MAX_BOUND_BYTES || !order.orders(next.data, next.offset, next.length)) {
        return false;
      }
      if (isWidenedBy(next.data, next.offset, next.length)) {
        byte[] copy = next.copy();
        // Some writers cut a string in the middle of a character.
        if (order == BoundOrder.BYTES && column.text().bound(ByteBuffer.wrap(copy)) == null) {
          metUnreadableExtreme = true;
          return false;
        }
        bound = copy;
        file = of.path();
      }
      return true;
    }

    void takeFrom(Extreme part) {
      if (part.file != null && isWidenedBy(part.bound, 0, part.bound.length)) {
        bound = part.bound;
        file = part.file;
      }
    }

    private boolean isWidenedBy(byte[] data, int offset, int length) {
      return file == null || direction * order.compare(data, offset, length, bound) > 0;
    }

    @Nullable String text() {
      return file == null ? null : column.text().bound(ByteBuffer.wrap(bound));
    }
  }
}
