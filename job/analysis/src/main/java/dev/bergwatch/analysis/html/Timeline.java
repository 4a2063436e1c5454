package dev.bergwatch.analysis.html;

import static dev.bergwatch.analysis.html.Html.tag;

import dev.bergwatch.analysis.html.StepChart.Point;
import dev.bergwatch.analysis.html.StepChart.Unit;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each kind of change, and the table's size, on one time axis. Its own size is fixed.
 *
 * @param marks oldest first
 * @param sizes oldest first; their times must not run backwards
 */
public record Timeline(List<Mark> marks, List<Size> sizes) {
  private static final int SLOTS = 150;
  private static final double FAINTEST = 0.35;
  private static final List<Lane> LANES =
      List.of(
          new Lane("append", "Appends"),
          new Lane("overwrite", "Overwrites, deletes"),
          new Lane("rewrite", "Rewrites"),
          new Lane("expiry", "Snapshot expiry"),
          new Lane("schema", "Schema"),
          new Lane("layout", "Partitioning, order"),
          new Lane("property", "Properties"),
          new Lane("ref", "Branches, tags"),
          new Lane("life", "Lifecycle"),
          new Lane("gap", "Gaps"),
          new Lane("unreadable", "Unreadable"));

  /**
   * One change.
   *
   * @param look names its lane, and is a class of the style sheet
   * @param breaking whether it is a rollback or a breaking change
   * @param link where a click leads
   */
  public record Mark(long timeMs, String look, boolean breaking, String text, String link) {}

  /** The size of {@code main} from this time on. */
  public record Size(long timeMs, TableSize size) {}

  private record Lane(String look, String name) {}

  /** There must be a mark or a size. */
  public Html render() {
    LongSummaryStatistics times =
        LongStream.concat(
                marks.stream().mapToLong(Mark::timeMs), sizes.stream().mapToLong(Size::timeMs))
            .summaryStatistics();
    TimeScale scale = new TimeScale(times.getMin(), times.getMax());
    Stream<StepChart> charts =
        Stream.of(
            chart("Data files", "without delete files", "append", Unit.COUNT, TableSize::dataFiles),
            chart("Delete files", "and vectors", "overwrite", Unit.COUNT, TableSize::deleteFiles),
            chart("Rows", "before delete files apply", "schema", Unit.COUNT, TableSize::records),
            chart("Bytes", "with delete files", "rewrite", Unit.BYTES, TableSize::bytes));
    return Html.of(
        tag("div.lanes")
            .attribute("style", "--slots:" + SLOTS)
            .with(
                LANES.stream().map(lane -> lane(lane, scale)),
                charts.filter(Timeline::isWorthDrawing).map(chart -> chart.render(scale)),
                tag("span").with(),
                scale.ticks()),
        marks.stream().anyMatch(Mark::breaking)
            ? tag("p.legend", tag("span.badge.breaking", "!"), " A rollback or a breaking change")
            : null,
        Widgets.note(
            "A stronger mark stands for more changes; click one to go to the newest. Sizes are"
                + " those of main, from its snapshot summaries. A line breaks where they are not"
                + " known."));
  }

  private Html lane(Lane lane, TimeScale scale) {
    Map<Integer, List<Mark>> slots =
        scale.bySlot(
            marks.stream().filter(mark -> mark.look().equals(lane.look())), Mark::timeMs, SLOTS);
    if (slots.isEmpty()) {
      return Html.EMPTY;
    }
    var counts = slots.values().stream().mapToInt(List::size).summaryStatistics();
    return Html.of(
        tag("span", lane.name(), tag("small", Text.number(counts.getSum()))),
        tag(
            "div.lane." + lane.look(),
            slots.entrySet().stream()
                .map(slot -> mark(slot.getKey(), slot.getValue(), counts.getMax()))));
  }

  /** A breaking change speaks for its slot, so that harmless ones cannot hide it. */
  private static Html mark(int slot, List<Mark> here, int most) {
    Mark shown =
        here.stream()
            .reduce((older, newer) -> older.breaking() && !newer.breaking() ? older : newer)
            .orElseThrow();
    String others = here.size() == 1 ? "" : " (and " + Text.number(here.size() - 1) + " more)";
    double strength = shown.breaking() ? 1 : FAINTEST + (1 - FAINTEST) * here.size() / most;
    return tag(shown.breaking() ? "a.breaking" : "a")
        .attribute("href", shown.link())
        .attribute("tabindex", -1)
        .attribute("title", Text.time(shown.timeMs()) + " " + shown.text() + others)
        .attribute(
            "style",
            String.format(
                Locale.ROOT, "left:%s;opacity:%.2f", Widgets.percent(slot, SLOTS), strength))
        .with(shown.breaking() ? "!" : null);
  }

  private StepChart chart(
      String name,
      String counts,
      String look,
      Unit unit,
      Function<TableSize, @Nullable Long> figure) {
    List<Point> points =
        sizes.stream().map(each -> new Point(each.timeMs(), figure.apply(each.size()))).toList();
    return new StepChart(name, counts, look, unit, points);
  }

  /** Not a figure that was never recorded, or always zero. */
  private static boolean isWorthDrawing(StepChart chart) {
    return chart.points().stream().map(Point::value).anyMatch(value -> value != null && value > 0);
  }
}
