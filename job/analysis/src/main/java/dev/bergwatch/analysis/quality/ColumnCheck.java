package dev.bergwatch.analysis.quality;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The limits that one quality rule sets on one column. */
public final class ColumnCheck implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String column;
  private final @Nullable Double maxNullRatio;
  private final @Nullable Limit min;
  private final @Nullable Limit max;
  private final @Nullable Duration maxAhead;

  public ColumnCheck(Section section, Masking masking) {
    column = section.requiredText("column").strip();
    maxNullRatio = section.optional("max-null-ratio", ColumnCheck::ratio);
    min = section.optional("min", Limit::parse);
    max = section.optional("max", Limit::parse);
    maxAhead = section.optional("max-ahead", Values::duration);
    if (Stream.of("max-null-ratio", "min", "max", "max-ahead").noneMatch(section::has)) {
      section.problem("it sets no limit. Add max-null-ratio, min, max or max-ahead.");
    }
    if (min != null && max != null && !min.canPrecede(max)) {
      section.problem("max", "no value lies between min and max. Correct one of the two.");
    }
    if (masking.hidesBoundsOf(column)) {
      section.noEffectOf(
          List.of("min", "max", "max-ahead"),
          "masking.hide-bounds hides this column's bounds. Remove one of the two.");
    }
  }

  public String column() {
    return column;
  }

  /** Null if the snapshot has no statistics under the column's name. */
  public @Nullable ColumnTotal totalIn(SnapshotInfo snapshot) {
    return snapshot.columnsOrNone().stream()
        .filter(total -> column.equals(total.name()))
        // A dropped column keeps its name, and a new one of that name has a higher id.
        .reduce((older, newer) -> newer)
        .orElse(null);
  }

  /** One verdict for each limit, or none without {@linkplain #totalIn statistics}. */
  public List<Verdict> judge(SnapshotInfo snapshot) {
    ColumnTotal total = totalIn(snapshot);
    List<Verdict> verdicts = new ArrayList<>();
    if (total == null) {
      return verdicts;
    }
    CommitColumn commit = new CommitColumn(snapshot, total);
    if (maxNullRatio != null) {
      verdicts.add(commit.nullsAtMost(maxNullRatio));
    }
    if (min != null) {
      verdicts.add(commit.atLeast(min));
    }
    if (max != null) {
      verdicts.add(commit.atMost(max));
    }
    if (maxAhead != null) {
      verdicts.add(commit.aheadAtMost(maxAhead));
    }
    return verdicts;
  }

  private static double ratio(String written) {
    String text = written.strip();
    try {
      return text.endsWith("%")
          ? Values.decimal(text.substring(0, text.length() - 1), 0, 100) / 100
          : Values.decimal(text, 0, 1);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("expected a share from 0 to 1, such as 0.01 or 1%", e);
    }
  }
}
