package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;

import dev.bergwatch.analysis.text.Text;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** A figure over time. Points that share a pixel are drawn as their range, so no spike is lost. */
final class StepChart {
  private static final int WIDTH = 1000;
  private static final int HEIGHT = 200;
  private static final int TOOLTIPS = 100;

  /** The figure from this time on. */
  record Point(long timeMs, long value) {}

  private StepChart() {}

  /** A label and a plot, for a grid of lanes. The points are in order of time. */
  static Html render(
      String name, String look, List<Point> points, TimeScale scale, LongFunction<String> format) {
    long peak = points.stream().mapToLong(Point::value).max().orElseThrow();
    StringBuilder line = new StringBuilder();
    Map<Integer, List<Point>> columns = scale.bySlot(points.stream(), Point::timeMs, WIDTH);
    columns.forEach(
        (x, column) -> {
          LongSummaryStatistics range = column.stream().mapToLong(Point::value).summaryStatistics();
          line.append(line.isEmpty() ? "M" + x + " " + y(column.get(0).value(), peak) : "H" + x);
          LongStream.of(range.getMax(), range.getMin(), last(column).value())
              .limit(range.getMax() == range.getMin() ? 1 : 3)
              .forEach(value -> line.append('V').append(y(value, peak)));
        });
    line.append('H').append(WIDTH);
    String area = line + "V" + HEIGHT + "H" + columns.keySet().iterator().next() + "Z";
    String now = format.apply(last(points).value());
    Html svg =
        tag("svg")
            .attribute("viewBox", "0 0 " + WIDTH + " " + HEIGHT)
            .attribute("preserveAspectRatio", "none")
            .attribute("role", "img")
            .attribute(
                "aria-label",
                "%s over time: %s now, at most %s".formatted(name, now, format.apply(peak)))
            .with(
                tag("path.area").attribute("d", area).with(),
                tag("path").attribute("d", line).with(),
                scale.bySlot(points.stream(), Point::timeMs, TOOLTIPS).entrySet().stream()
                    .map(slot -> tooltip(slot.getKey(), last(slot.getValue()), format)));
    return Html.of(
        tag("span.measure", name, tag("b", now), tag("small", "peak " + format.apply(peak))),
        tag("div.plot." + look, svg));
  }

  private static Html tooltip(int slot, Point point, LongFunction<String> format) {
    return tag("rect")
        .attribute("x", slot * WIDTH / TOOLTIPS)
        .attribute("width", WIDTH / TOOLTIPS)
        .attribute("height", HEIGHT)
        .with(tag("title", format.apply(point.value()) + " at " + Text.time(point.timeMs())));
  }

  private static Point last(List<Point> points) {
    return points.get(points.size() - 1);
  }

  private static long y(long value, long peak) {
    return peak == 0 ? HEIGHT : Math.round(HEIGHT * (1 - (double) value / peak));
  }
}
