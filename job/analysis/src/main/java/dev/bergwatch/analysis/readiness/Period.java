package dev.bergwatch.analysis.readiness;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Map;

/**
 * The span of time that one value of a partition field stands for. Periods are ordered by their
 * span alone, so that those of an old and a new partition spec can stand together.
 */
record Period(long startMs, long endMs, TimeField field) {
  static final Comparator<Period> BY_END =
      Comparator.comparingLong(Period::endMs).thenComparingLong(Period::startMs);

  long lengthMs() {
    return endMs - startMs;
  }

  String value(ZoneId zone) {
    return field.format(startMs, zone);
  }

  Map<String, String> partition(ZoneId zone) {
    return Map.of(field.name(), value(zone));
  }

  static void write(StateWriter out, Period period) {
    TimeField.write(out.number(period.startMs).number(period.endMs), period.field);
  }

  static Period read(StateReader in) {
    return new Period(in.number(), in.number(), TimeField.read(in));
  }
}
