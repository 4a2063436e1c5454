package dev.bergwatch.analysis.quality;

import dev.bergwatch.connectors.scan.filter.TimeParser;
import dev.bergwatch.model.event.ColumnTotal;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Reads the bounds of column totals back as numbers and times. */
public final class BoundValues {
  private BoundValues() {}

  public static boolean holdsNumbers(ColumnTotal column) {
    return String.valueOf(column.type()).matches("int|long|float|double|decimal.*");
  }

  public static boolean holdsTimes(ColumnTotal column) {
    return String.valueOf(column.type()).matches("date|timestamp.*");
  }

  static boolean hasZone(ColumnTotal column) {
    return String.valueOf(column.type()).startsWith("timestamptz");
  }

  /** The zone is for a column that has none. A date stands for its start. */
  public static Instant time(ColumnTotal column, String bound, ZoneId zone) {
    Instant time = TimeParser.parse(bound);
    return hasZone(column) ? time : time.atZone(ZoneOffset.UTC).withZoneSameLocal(zone).toInstant();
  }

  static int compare(String bound, BigDecimal limit) {
    if (bound.endsWith("Infinity")) {
      return bound.startsWith("-") ? -1 : 1;
    }
    return new BigDecimal(bound).compareTo(limit);
  }
}
