package dev.bergwatch.analysis.html;

import static dev.bergwatch.analysis.html.Html.tag;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The horizontal axis that the timeline's lanes and charts share. */
record TimeScale(long fromMs, long toMs) {
  private static final int TICKS = 5;

  /** Groups things by which of so many equal slots their time falls in. */
  <T> Map<Integer, List<T>> bySlot(Stream<T> things, ToLongFunction<T> timeMs, int slots) {
    return things.collect(
        groupingBy(each -> slot(timeMs.applyAsLong(each), slots), TreeMap::new, toList()));
  }

  int slot(long timeMs, int slots) {
    double share =
        toMs == fromMs
            ? 0
            : ((double) timeMs - (double) fromMs) / ((double) toMs - (double) fromMs);
    return (int) Math.max(0, Math.min(slots - 1, share * slots));
  }

  Html ticks() {
    Duration span = Duration.ofMillis(toMs - fromMs);
    String pattern =
        span.toDays() >= 10
            ? "uuuu-MM-dd"
            : span.toMinutes() >= 10 ? "uuuu-MM-dd HH:mm" : "HH:mm:ss.SSS";
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
    return tag(
        "div.ticks",
        IntStream.range(0, span.isZero() ? 1 : TICKS)
            .mapToObj(
                tick ->
                    Instant.ofEpochMilli(fromMs).plus(span.multipliedBy(tick).dividedBy(TICKS - 1)))
            .map(time -> tag("span", format.format(time))));
  }
}
