package dev.bergwatch.analysis.anomalies;

import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.analysis.feed.Findings.Finding;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The range of one column's null ratio over the last days that had data. */
final class NullRatio {
  /** Smaller commits are judged together. */
  private static final long MIN_ROWS = 100;

  private static final int DAYS = 14;
  private static final int MIN_SAMPLES = 5;
  private static final long DAY_MS = Duration.ofDays(1).toMillis();
  private static final int WEEK = 7;

  /** The least change that counts, and that before every day of the week has been seen. */
  private static final double MARGIN = 0.1;

  private static final double EARLY_MARGIN = 0.5;
  private static final double DEVIATIONS = 5;
  private static final double PER_MILLE = 1000;
  private static final long NEVER = Long.MIN_VALUE;

  private record Day(long day, long least, long most) {
    static void write(StateWriter out, Day day) {
      out.number(day.day).number(day.least).number(day.most);
    }

    static Day read(StateReader in) {
      return new Day(in.number(), in.number(), in.number());
    }
  }

  private final List<Day> days = new ArrayList<>();

  /** The ratios that were reported. One that returns a week later belongs to the week's pattern. */
  private final List<Day> reported = new ArrayList<>();

  private long samples;
  private long rows;
  private long nulls;
  private long unusualSinceDay = NEVER;

  static String conditionOf(int fieldId) {
    return "nulls in " + fieldId;
  }

  boolean isUnusual() {
    return unusualSinceDay != NEVER;
  }

  void add(
      int fieldId, String name, long newRows, double newRatio, long timeMs, Findings findings) {
    rows += newRows;
    nulls += Math.round(newRatio * newRows);
    if (rows < MIN_ROWS) {
      return;
    }
    double ratio = (double) nulls / rows;
    long today = Math.floorDiv(timeMs, DAY_MS);
    if (isUnusual() && today - unusualSinceDay > WEEK) {
      // It has come to stay, so it is learnt anew.
      days.clear();
      samples = 0;
    }
    double least = days.stream().mapToLong(Day::least).min().orElse(0) / PER_MILLE;
    double most = days.stream().mapToLong(Day::most).max().orElse(0) / PER_MILLE;
    String seen =
        "%s is null in %s of %s".formatted(name, Text.percent(ratio), Text.count(rows, "new row"));
    double nearest = Math.max(least, Math.min(most, ratio));
    if (samples >= MIN_SAMPLES
        && Math.abs(ratio - nearest) > margin(nearest, most - least, today)
        && !recurs(ratio, today)) {
      widen(reported, today, ratio);
      unusualSinceDay = isUnusual() ? unusualSinceDay : today;
      findings.holds(
          conditionOf(fieldId),
          new Finding(
              name,
              "%s; expected from %s to %s".formatted(seen, Text.percent(least), Text.percent(most)),
              Text.ratio(nearest),
              Text.ratio(ratio)));
    } else {
      findings.ended(conditionOf(fieldId), seen + ", which counts as usual");
      unusualSinceDay = NEVER;
      samples = Math.min(MIN_SAMPLES, samples + 1);
      widen(days, today, ratio);
    }
    rows = 0;
    nulls = 0;
  }

  private double margin(double usual, double range, long today) {
    double floor = today - days.get(0).day() >= WEEK ? MARGIN : EARLY_MARGIN;
    double chance = DEVIATIONS * Math.sqrt(usual * (1 - usual) / rows);
    return Math.max(floor, Math.max(range, chance));
  }

  private boolean recurs(double ratio, long today) {
    return reported.stream()
        .filter(day -> day.day() == today - WEEK)
        .anyMatch(
            day ->
                ratio > day.least() / PER_MILLE - MARGIN
                    && ratio < day.most() / PER_MILLE + MARGIN);
  }

  private static void widen(List<Day> days, long today, double ratio) {
    long perMille = Math.round(ratio * PER_MILLE);
    Day last = days.isEmpty() ? null : days.get(days.size() - 1);
    if (last != null && last.day() >= today) {
      days.set(
          days.size() - 1,
          new Day(last.day(), Math.min(last.least(), perMille), Math.max(last.most(), perMille)));
    } else {
      days.add(new Day(today, perMille, perMille));
      days.subList(0, Math.max(0, days.size() - DAYS)).clear();
    }
  }

  void write(StateWriter out) {
    out.number(samples).number(rows).number(nulls).number(unusualSinceDay);
    out.list(days, Day::write).list(reported, Day::write);
  }

  static NullRatio read(StateReader in) {
    NullRatio column = new NullRatio();
    column.samples = in.number();
    column.rows = in.number();
    column.nulls = in.number();
    column.unusualSinceDay = in.number();
    column.days.addAll(in.list(Day::read));
    column.reported.addAll(in.list(Day::read));
    return column;
  }
}
