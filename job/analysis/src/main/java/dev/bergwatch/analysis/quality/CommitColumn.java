package dev.bergwatch.analysis.quality;

import dev.bergwatch.analysis.quality.Verdict.Outcome;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.scan.filter.TimeParser;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.SnapshotInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One column of one commit, against each kind of limit. Statistics that cover only some of the rows
 * can fail a limit, and never pass it.
 */
record CommitColumn(SnapshotInfo snapshot, ColumnTotal total) {
  /** No zone is further ahead of UTC. */
  private static final ZoneOffset EASTERNMOST = ZoneOffset.ofHours(14);

  Verdict nullsAtMost(double limit) {
    Question question = new Question("max-null-ratio", Text.ratio(limit));
    Double ratio = total.nullRatio();
    if (ratio != null && ratio > limit) {
      return question.failed(
          Text.ratio(ratio),
          "%s is null in %s of %s, and the limit is %s"
              .formatted(
                  total.name(),
                  Text.percent(ratio),
                  Text.count(total.countedRows(), "new row"),
                  Text.percent(limit)),
          sample(total.nullsFile()));
    }
    return ratio != null && coversAll(total.countedRows())
        ? question.passed(Text.ratio(ratio))
        : question.unknown(lacking("null counts", "counts"));
  }

  Verdict atLeast(Limit min) {
    Question question = new Question("min", min.text());
    return min.fits(total)
        ? within(
            question,
            total.lower(),
            total.lowerFile(),
            bound -> min.compareBound(bound) < 0,
            "below the minimum of " + min.text())
        : question.unknown(misfit("min"));
  }

  Verdict atMost(Limit max) {
    Question question = new Question("max", max.text());
    return max.fits(total)
        ? within(
            question,
            total.upper(),
            total.upperFile(),
            bound -> max.compareBound(bound) > 0,
            "above the maximum of " + max.text())
        : question.unknown(misfit("max"));
  }

  Verdict aheadAtMost(Duration slack) {
    Instant latest = Instant.parse(snapshot.committedAt()).plus(slack);
    Question question = new Question("max-ahead", latest.toString());
    return BoundValues.holdsTimes(total)
        ? within(
            question,
            total.upper(),
            total.upperFile(),
            bound -> TimeParser.parse(bound, EASTERNMOST).isAfter(latest),
            "more than %s after its commit at %s"
                .formatted(Values.text(slack), snapshot.committedAt()))
        : question.unknown(misfit("max-ahead"));
  }

  private Verdict within(
      Question question,
      @Nullable String bound,
      @Nullable Integer file,
      Predicate<String> beyond,
      String where) {
    if (bound != null && beyond.test(bound)) {
      return question.failed(
          bound, "%s reaches %s, %s".formatted(total.name(), bound, where), sample(file));
    }
    return coversAll(total.boundedRows())
        ? question.passed(bound)
        : question.unknown(
            lacking("bounds", "truncate(16)") + ", and keep it out of masking.hide-bounds");
  }

  private boolean coversAll(long rows) {
    return rows >= Objects.requireNonNullElse(snapshot.rowsAdded(), 0L);
  }

  private String lacking(String what, String mode) {
    return "new files have no %s for %s. Set the table property write.metadata.metrics.column.%s to %s"
        .formatted(what, total.name(), total.name(), mode);
  }

  private String misfit(String setting) {
    return "%s is of type %s, which this %s does not fit. Give a number for a numeric column, and a time for a date or a timestamp"
        .formatted(total.name(), total.type(), setting);
  }

  private @Nullable String sample(@Nullable Integer index) {
    List<String> files = snapshot.sampleFiles();
    return index == null || files == null ? null : files.get(index);
  }

  private record Question(String limit, String expected) {
    Verdict passed(@Nullable String actual) {
      return new Verdict(limit, Outcome.PASSED, expected, actual, "");
    }

    Verdict failed(String actual, String message, @Nullable String file) {
      return new Verdict(
          limit, Outcome.FAILED, expected, actual, message + (file == null ? "" : ". See " + file));
    }

    Verdict unknown(String why) {
      return new Verdict(limit, Outcome.UNKNOWN, expected, null, why);
    }
  }
}
