package dev.bergwatch.analysis.readiness;

import dev.bergwatch.analysis.quality.BoundValues;
import dev.bergwatch.connectors.scan.filter.TimeParser;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.SnapshotInfo;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Objects;
import java.util.OptionalLong;

/** How far one commit says that a table's data has come, in milliseconds since 1970. */
final class Watermarks {
  private Watermarks() {}

  /**
   * A writer's mark. Some write 0 or -1 while they have none.
   *
   * @throws DateTimeException if it is no time
   */
  static OptionalLong parse(String text, ZoneId zone) {
    String mark = text.strip();
    if (mark.matches("0|-\\d{1,19}")) {
      return OptionalLong.empty();
    }
    try {
      return OptionalLong.of(
          mark.matches("\\d{12,19}")
              ? Long.parseLong(mark)
              : TimeParser.parse(mark, zone).toEpochMilli());
    } catch (NumberFormatException | ArithmeticException e) {
      throw new DateTimeException("out of range", e);
    }
  }

  /**
   * The time of a commit's earliest row: an upper bound would let one stray row close everything.
   * Without bounds for all rows, the start of its earliest period says the same less exactly.
   */
  static long ofBounds(SnapshotInfo snapshot, Period earliest, Readiness settings) {
    String column =
        Objects.requireNonNullElse(
            settings.column(), earliest.field().name().replaceFirst("_(hour|day|month|year)$", ""));
    for (ColumnTotal total : snapshot.columnsOrNone()) {
      String lower = total.lower();
      if (lower != null
          && column.equals(total.name())
          && BoundValues.holdsTimes(total)
          && Objects.equals(snapshot.rowsAdded(), total.boundedRows())) {
        return TimeParser.parse(lower, settings.zone()).toEpochMilli();
      }
    }
    return earliest.startMs();
  }
}
