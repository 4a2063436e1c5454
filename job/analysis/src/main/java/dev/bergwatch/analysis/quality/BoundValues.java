package dev.bergwatch.analysis.quality;

import dev.bergwatch.model.event.ColumnTotal;
import java.math.BigDecimal;

/** Tells what the bounds of a column total can be compared with. */
public final class BoundValues {
  private BoundValues() {}

  public static boolean holdsNumbers(ColumnTotal column) {
    return String.valueOf(column.type()).matches("int|long|float|double|decimal.*");
  }

  public static boolean holdsTimes(ColumnTotal column) {
    return String.valueOf(column.type()).matches("date|timestamp.*");
  }

  static int compare(String bound, BigDecimal limit) {
    if (bound.endsWith("Infinity")) {
      return bound.startsWith("-") ? -1 : 1;
    }
    return new BigDecimal(bound).compareTo(limit);
  }
}
