package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;

import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Each kind of change, and the table's size, on one time axis. Its own size is fixed. */
final class Timeline {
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
          new Lane("unreadable", "Unreadable"));

  private final List<VersionSummary> summaries;
  private final SortedMap<Long, TableSize> sizes = new TreeMap<>();
  private final TimeScale scale;

  private record Lane(String look, String name) {}

  Timeline(List<VersionSummary> summaries, TableMetadata head) {
    this.summaries = summaries;
    long firstRead = Long.MAX_VALUE;
    for (VersionSummary version : summaries) {
      if (version.totals() != null) {
        sizes.put(version.timeMs(), version.totals());
        firstRead = Math.min(firstRead, version.timeMs());
      }
    }
    // Snapshots often outlive the versions that added them, and carry the charts further back.
    for (var entry : head.snapshotLog()) {
      Snapshot snapshot = head.snapshot(entry.snapshotId());
      if (snapshot != null && entry.timestampMillis() < firstRead) {
        sizes.put(entry.timestampMillis(), TableSize.of(snapshot));
      }
    }
    var times =
        Stream.concat(summaries.stream().map(VersionSummary::timeMs), sizes.keySet().stream())
            .mapToLong(Long::longValue)
            .summaryStatistics();
    this.scale = new TimeScale(times.getMin(), times.getMax());
  }

  Html render() {
    return Html.of(
        tag("div.lanes")
            .attribute("style", "--slots:" + SLOTS)
            .with(
                LANES.stream().map(this::lane),
                chart("Data files", "append", TableSize::dataFiles, Text::number),
                chart("Delete files", "overwrite", TableSize::deleteFiles, Text::number),
                chart("Bytes", "rewrite", TableSize::bytes, Text::size),
                tag("span").with(),
                scale.ticks()),
        Widgets.note(
            "A stronger mark stands for more versions; click one to go to them. Sizes are those of main, from its snapshot summaries."));
  }

  private Html lane(Lane lane) {
    Map<Integer, List<VersionSummary>> slots =
        scale.bySlot(
            summaries.stream().filter(version -> version.has(lane.look())),
            VersionSummary::timeMs,
            SLOTS);
    var counts = slots.values().stream().mapToInt(List::size).summaryStatistics();
    if (slots.isEmpty()) {
      return Html.EMPTY;
    }
    return Html.of(
        tag("span", lane.name(), tag("small", Text.number(counts.getSum()))),
        tag(
            "div.lane." + lane.look(),
            slots.entrySet().stream()
                .map(slot -> mark(lane, slot.getKey(), slot.getValue(), counts.getMax()))));
  }

  private static Html mark(Lane lane, int slot, List<VersionSummary> here, int most) {
    VersionSummary newest = here.get(here.size() - 1);
    String what =
        newest.lines().stream()
            .filter(line -> line.look().equals(lane.look()))
            .findFirst()
            .orElseThrow()
            .text();
    String earlier =
        here.size() == 1 ? "" : " (and " + Text.count(here.size() - 1, "version") + " before it)";
    double strength = FAINTEST + (1 - FAINTEST) * here.size() / most;
    return tag("a")
        .attribute("href", "#" + newest.anchor())
        .attribute("tabindex", -1)
        .attribute("title", Text.time(newest.timeMs()) + " " + what + earlier)
        .attribute(
            "style",
            String.format(
                Locale.ROOT, "left:%s;opacity:%.2f", Widgets.percent(slot, SLOTS), strength))
        .with();
  }

  /** Nothing for a figure that was never recorded, or always zero. */
  private Html chart(
      String name,
      String look,
      Function<TableSize, @Nullable Long> figure,
      LongFunction<String> format) {
    List<StepChart.Point> points = new ArrayList<>();
    sizes.forEach(
        (time, totals) -> {
          Long value = figure.apply(totals);
          if (value != null) {
            points.add(new StepChart.Point(time, value));
          }
        });
    return points.stream().anyMatch(point -> point.value() > 0)
        ? StepChart.render(name, look, points, scale, format)
        : Html.EMPTY;
  }
}
