package dev.bergwatch.analysis.anomalies;

import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableHistory;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.DataOperations;

/**
 * What is usual for one table. It goes by commit times, so that a backlog is judged as it would
 * have been live, and takes silence for an anomaly only when a poll has just found nothing new.
 */
public final class AnomalyDetector {
  /** Until every day of the week has been seen, a weekend would be an anomaly. */
  private static final Duration LEARNING = Duration.ofDays(7);

  /** A snapshot is dated before its commit ends. */
  private static final Duration COMMIT_TIME = Duration.ofMinutes(1);

  private static final int MAX_COLUMNS = 100;

  private final Map<Integer, NullRatio> nullRatios = new TreeMap<>();
  private final RecentLoads recentLoads = new RecentLoads();
  private HourlyHistory history = new HourlyHistory();

  /** Whether the period of the last commit is still to be judged as a whole. */
  private boolean periodOpen;

  private boolean saidLearning;

  /** The clock reads 0 in a replay. The zone is that of the table's days and weeks. */
  public void accept(ChangeEvent event, long clockMs, ZoneId zone, Findings findings) {
    long latestMs = clockMs == 0 ? Long.MAX_VALUE : clockMs;
    long timeMs = event.time().toEpochMilli();
    switch (event.type()) {
      case TABLE_HISTORY -> learn(event.data(TableHistory.class), latestMs);
      case SNAPSHOT_PUBLISHED ->
          published(event.data(SnapshotInfo.class), latestMs, zone, findings);
      case TABLE_CURRENT -> current(timeMs, zone, findings);
      case GAP_DETECTED -> {
        // Without its files, a snapshot still has its summary.
        if (event.data(Gap.class).reason() != Gap.Reason.FILES_UNAVAILABLE) {
          history.unknownUntil(Math.min(timeMs, latestMs));
          recentLoads.forget();
        }
      }
      case REF_CHANGED -> {
        if (event.data(RefChange.class).rewritesMain()) {
          recentLoads.forget();
        }
      }
      default -> {}
    }
  }

  /**
   * The retained commits include those seen so far, and replace them if they reach further back.
   */
  private void learn(TableHistory retained, long latestMs) {
    List<TableHistory.Commit> commits = retained.commits();
    if (!commits.isEmpty() && (history.isEmpty() || commits.get(0).timeMs() < history.firstMs())) {
      history = new HourlyHistory();
      commits.forEach(commit -> history.add(Math.min(commit.timeMs(), latestMs), commit.rows()));
    }
  }

  private void published(SnapshotInfo snapshot, long latestMs, ZoneId zone, Findings findings) {
    boolean appends = DataOperations.APPEND.equals(snapshot.operation());
    SnapshotSummaryView summary = new SnapshotSummaryView(snapshot);
    if (!appends && !summary.rewrite()) {
      recentLoads.forget();
    }
    if (!summary.addsData()) {
      return;
    }
    // A writer whose clock is far ahead must not take the history with it.
    long timeMs = Math.min(Instant.parse(snapshot.committedAt()).toEpochMilli(), latestMs);
    closePeriodBefore(timeMs, zone, findings);
    count(summary.newRows(), timeMs, zone, findings);
    findings.ended(Rhythm.SILENCE, "New data came at " + EventJson.time(timeMs));
    judgeNulls(snapshot.columnsOrNone(), timeMs, findings);
    if (appends) {
      recentLoads.add(snapshot, findings);
    }
  }

  private void count(long rows, long timeMs, ZoneId zone, Findings findings) {
    history.add(timeMs, rows);
    periodOpen = true;
    if (hasLearnt(findings)) {
      new Volume(history, zone).judge(false, findings);
    }
  }

  private void current(long nowMs, ZoneId zone, Findings findings) {
    if (!history.isEmpty() && hasLearnt(findings)) {
      closePeriodBefore(nowMs - COMMIT_TIME.toMillis(), zone, findings);
      new Rhythm(history, zone).judge(nowMs, findings);
    }
  }

  private void closePeriodBefore(long timeMs, ZoneId zone, Findings findings) {
    if (periodOpen && hasLearnt(findings)) {
      Volume volume = new Volume(history, zone);
      if (timeMs >= volume.endMs()) {
        volume.judge(true, findings);
        periodOpen = false;
      }
    }
  }

  /** Says so once if it has not. */
  private boolean hasLearnt(Findings findings) {
    long fromMs = history.firstMs() + LEARNING.toMillis();
    boolean learnt = history.lastMs() >= fromMs;
    if (!learnt && !saidLearning) {
      saidLearning = true;
      findings.inform(
          "learning",
          "Still learning: rows and commits are judged once there is a week of them, from "
              + EventJson.time(fromMs));
    }
    return learnt;
  }

  private void judgeNulls(List<ColumnTotal> columns, long timeMs, Findings findings) {
    Set<Integer> present = columns.stream().map(ColumnTotal::id).collect(Collectors.toSet());
    for (int id : List.copyOf(nullRatios.keySet())) {
      boolean inTheWay =
          nullRatios.size() == MAX_COLUMNS
              || Objects.requireNonNull(nullRatios.get(id)).isUnusual();
      if (inTheWay && !present.isEmpty() && !present.contains(id)) {
        nullRatios.remove(id);
        findings.ended(NullRatio.conditionOf(id), "New files no longer have the column");
      }
    }
    for (ColumnTotal column : columns) {
      Double ratio = column.nullRatio();
      String name = column.name();
      boolean room = nullRatios.size() < MAX_COLUMNS || nullRatios.containsKey(column.id());
      if (ratio != null && name != null && room) {
        nullRatios
            .computeIfAbsent(column.id(), unseen -> new NullRatio())
            .add(column.id(), name, column.countedRows(), ratio, timeMs, findings);
      }
    }
  }

  public static void write(StateWriter out, AnomalyDetector detector) {
    detector.history.write(out.flag(detector.periodOpen).flag(detector.saidLearning));
    detector.recentLoads.write(out);
    out.list(
        detector.nullRatios.entrySet(),
        (to, column) -> column.getValue().write(to.number(column.getKey())));
  }

  public static AnomalyDetector read(StateReader in) {
    AnomalyDetector detector = new AnomalyDetector();
    detector.periodOpen = in.flag();
    detector.saidLearning = in.flag();
    detector.history = HourlyHistory.read(in);
    detector.recentLoads.read(in);
    in.list(from -> Map.entry(from.integer(), NullRatio.read(from)))
        .forEach(column -> detector.nullRatios.put(column.getKey(), column.getValue()));
    return detector;
  }
}
