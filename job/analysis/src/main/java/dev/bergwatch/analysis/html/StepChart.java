package dev.bergwatch.analysis.html;

import static dev.bergwatch.analysis.html.Html.tag;

import dev.bergwatch.analysis.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A figure over time. Points that share a pixel are drawn as their range, so no spike is lost, and
 * the line breaks where the figure is not known.
 *
 * @param counts what the figure includes, in a few words
 * @param points in order of time, and at least one of them known
 */
record StepChart(String name, String counts, String look, Unit unit, List<Point> points) {
  private static final int WIDTH = 1000;
  private static final int HEIGHT = 200;
  private static final int TOOLTIPS = 100;

  /** The figure from this time on; null if it is not known. */
  record Point(long timeMs, @Nullable Long value) {}

  /** What is counted, which decides the round numbers of the axis. */
  enum Unit {
    COUNT,
    BYTES;

    String format(@Nullable Long value) {
      return value == null ? "not known" : this == BYTES ? Text.size(value) : Text.number(value);
    }

    /** The least round number that is not below the value, and whose half is round too. */
    long ceiling(long value) {
      long unit = 1;
      while (this == BYTES && value / unit >= 1024) {
        unit *= 1024;
      }
      long step = 2 * unit;
      while ((value - 1) / step >= 5) {
        step *= 10;
      }
      return Math.max(1, (value + step - 1) / step) * step;
    }
  }

  /** A label and a plot, for a grid of lanes. */
  Html render(TimeScale scale) {
    long peak = values(points).max().orElseThrow();
    long top = unit.ceiling(peak);
    String now = unit.format(last(points).value());
    Html svg =
        tag("svg")
            .attribute("viewBox", "0 0 " + WIDTH + " " + HEIGHT)
            .attribute("preserveAspectRatio", "none")
            .attribute("role", "img")
            .attribute(
                "aria-label",
                "%s over time: %s now, at most %s".formatted(name, now, unit.format(peak)))
            .with(
                lines(scale, top),
                scale.bySlot(points.stream(), Point::timeMs, TOOLTIPS).entrySet().stream()
                    .map(slot -> tooltip(slot.getKey(), last(slot.getValue()))));
    Stream<Html> axis = Stream.of(top, top / 2, 0L).map(value -> tag("span", unit.format(value)));
    return Html.of(
        tag("span.measure", name, tag("b", now), tag("span.detail", counts)),
        tag("div.plot." + look, svg, tag("div.axis").attribute("aria-hidden", true).with(axis)));
  }

  /** One line for each run of known points. It lasts until the first point that is not known. */
  private List<Html> lines(TimeScale scale, long top) {
    List<Html> lines = new ArrayList<>();
    int from = 0;
    for (int to = 0; to <= points.size(); to++) {
      if (to == points.size() || points.get(to).value() == null) {
        if (to > from) {
          int end = to == points.size() ? WIDTH : scale.slot(points.get(to).timeMs(), WIDTH);
          lines.add(
              line(
                  scale.bySlot(points.subList(from, to).stream(), Point::timeMs, WIDTH), end, top));
        }
        from = to + 1;
      }
    }
    return lines;
  }

  private static Html line(Map<Integer, List<Point>> columns, int end, long top) {
    StringBuilder line = new StringBuilder();
    columns.forEach(
        (x, column) -> {
          long[] values = values(column).toArray();
          LongSummaryStatistics range = LongStream.of(values).summaryStatistics();
          line.append(line.isEmpty() ? "M" + x + " " + y(values[0], top) : "H" + x);
          LongStream.of(range.getMax(), range.getMin(), values[values.length - 1])
              .limit(range.getMax() == range.getMin() ? 1 : 3)
              .forEach(value -> line.append('V').append(y(value, top)));
        });
    line.append('H').append(end);
    String area = line + "V" + HEIGHT + "H" + columns.keySet().iterator().next() + "Z";
    return Html.of(
        tag("path.area").attribute("d", area).with(), tag("path").attribute("d", line).with());
  }

  private Html tooltip(int slot, Point point) {
    return tag("rect")
        .attribute("x", slot * WIDTH / TOOLTIPS)
        .attribute("width", WIDTH / TOOLTIPS)
        .attribute("height", HEIGHT)
        .with(tag("title", unit.format(point.value()) + " at " + Text.time(point.timeMs())));
  }

  private static Point last(List<Point> points) {
    return points.get(points.size() - 1);
  }

  private static LongStream values(List<Point> points) {
    return points.stream().map(Point::value).filter(Objects::nonNull).mapToLong(Long::longValue);
  }

  private static long y(long value, long top) {
    return Math.round(HEIGHT * (1 - (double) value / top));
  }
}
