package dev.bergwatch.cli.report;

import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SchemaChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the report keeps of a version, which is small enough to hold for all of them.
 *
 * @param number its place among the versions, from 0
 * @param latestSnapshotId the head of {@code main} at its time, by the snapshot log
 * @param problem why it could not be read
 */
record VersionSummary(
    int number,
    long timeMs,
    String label,
    @Nullable String writer,
    List<Line> lines,
    List<PropertyChange> properties,
    List<FieldChange> fields,
    boolean coalesced,
    @Nullable TableSize totals,
    @Nullable Long latestSnapshotId,
    @Nullable String problem) {

  private static final int MAX_LINES = 30;

  /** A change in words. The look is a class of the style sheet, and a label to filter by. */
  record Line(String look, boolean breaking, String text) {
    Line(String look, String text) {
      this(look, false, text);
    }

    Stream<String> labels() {
      return breaking ? Stream.of(look, "breaking") : Stream.of(look);
    }
  }

  static VersionSummary of(int number, VersionRow row) {
    List<Line> lines = new ArrayList<>();
    List<PropertyChange> properties = new ArrayList<>();
    List<FieldChange> fields = new ArrayList<>();
    for (DescribedChange change : row.changesOrNone()) {
      // Past the limit, a change is still named if it breaks, or is the first of its kind.
      String look = change.look();
      if (lines.size() < MAX_LINES
          || change.breaks()
          || lines.stream().noneMatch(line -> line.look().equals(look))) {
        lines.add(new Line(look, change.breaks(), change.description()));
      }
      if (change.data() instanceof PropertyChange property) {
        properties.add(property);
      } else if (change.data() instanceof SchemaChange schema) {
        fields.addAll(schema.changes());
      }
    }
    if (row.changesOrNone().size() > lines.size()) {
      lines.add(new Line("other", "and " + (row.changesOrNone().size() - lines.size()) + " more"));
    }
    if (row.coalesced()) {
      lines.add(new Line("other", VersionRow.COALESCED));
    }
    if (row.warning() != null) {
      lines.add(new Line("unreadable", "file " + row.status().word()));
    }
    return new VersionSummary(
        number,
        row.ref().lastUpdatedMs(),
        row.label(),
        ChangeWords.writer(row.writer()),
        List.copyOf(lines),
        List.copyOf(properties),
        List.copyOf(fields),
        row.coalesced(),
        row.totals(),
        row.latestSnapshotId() == null ? null : Long.valueOf(row.latestSnapshotId()),
        row.warning());
  }

  String anchor() {
    return "version-" + number;
  }
}
