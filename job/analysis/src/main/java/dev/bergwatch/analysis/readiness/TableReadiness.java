package dev.bergwatch.analysis.readiness;

import dev.bergwatch.analysis.feed.Findings.Finding;
import dev.bergwatch.analysis.readiness.Readiness.Basis;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.VersionCompleted;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.DataOperations;
import org.jspecify.annotations.Nullable;

/** Follows what reaches one table's {@code main}, and says which periods are ready or late. */
public final class TableReadiness {
  private static final String OVERDUE = "overdue";
  private static final String NO_TIME_FIELD =
      "No partition can become ready: new data came with no partition field that holds a time. Set field and pattern, or"
          + " exclude the table. The column must not be in masking.hide-bounds, nor watch.files be none";

  /** A mark that is further ahead of its own commit comes from a row with a wrong date. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private static final long NEVER = Long.MIN_VALUE;

  private final OpenPeriods periods = new OpenPeriods();

  /** Never falls, so a backfill opens nothing again. */
  private long watermarkMs = NEVER;

  /** A period that starts before this may have rows that were not counted. */
  private long uncountedUntilMs = NEVER;

  /** The head of {@code main}. */
  private @Nullable String snapshotId;

  /** A mark from the future must not pass with a later version. */
  private boolean propertyJudged;

  /** True once a time field has been seen, or its absence has been told. */
  private boolean timeFieldSettled;

  private boolean sawSnapshot;
  private boolean saidBadWatermark;

  // Of the snapshot under way.
  private final NavigableMap<Period, Long> late = new TreeMap<>(Period.BY_END);
  private @Nullable Period earliest;

  /** The properties are the table's, as of the event. */
  public void accept(ChangeEvent event, Map<String, String> properties, ReadinessOutput out) {
    long timeMs = event.time().toEpochMilli();
    switch (event.type()) {
      case PARTITION_PUBLISHED -> count(event.data(PartitionPublished.class), timeMs, out);
      case SNAPSHOT_PUBLISHED -> published(event.data(SnapshotInfo.class), timeMs, out);
      case GAP_DETECTED -> uncounted(true, timeMs);
      case REF_CHANGED -> uncounted(event.data(RefChange.class).rewritesMain(), timeMs);
      case PROPERTY_CHANGED ->
          propertyJudged &=
              !event.data(PropertyChange.class).key().equals(out.settings().property());
      case VERSION_COMPLETED -> {
        snapshotId = event.data(VersionCompleted.class).currentSnapshotId();
        // A property changes before the snapshots of its version are told.
        String property = out.settings().property();
        if (out.settings().by() == Basis.WATERMARK && property != null && !propertyJudged) {
          mark(property, properties.get(property), timeMs, out);
          propertyJudged = snapshotId != null;
        }
      }
      case TABLE_CURRENT -> current(timeMs, out);
      default -> {}
    }
  }

  private void count(PartitionPublished totals, long timeMs, ReadinessOutput out) {
    Period period = out.settings().periodOf(totals.partition()).orElse(null);
    if (period == null || DataOperations.REPLACE.equals(totals.operation())) {
      return;
    }
    long rows = totals.dataRecordsAdded() - totals.dataRecordsRemoved();
    // The files that an update writes again say nothing of how far the data has come.
    boolean adds = rows > 0;
    timeFieldSettled = true;
    if (adds && (earliest == null || period.startMs() < earliest.startMs())) {
      earliest = period;
    }
    if (periods.isClosed(period)) {
      late.merge(period, rows, Long::sum);
      if (late.size() >= OpenPeriods.MAX_OPEN) {
        sendLate(totals.snapshotId(), out);
      }
    } else if (adds || periods.has(period)) {
      uncounted(!periods.add(period, rows, timeMs), timeMs);
    }
  }

  private void published(SnapshotInfo snapshot, long timeMs, ReadinessOutput out) {
    Readiness settings = out.settings();
    long committedMs = Instant.parse(snapshot.committedAt()).toEpochMilli();
    if (!sawSnapshot && snapshot.parentSnapshotId() != null) {
      periods.watchedSince(committedMs);
      uncounted(true, committedMs);
    }
    sawSnapshot = true;
    snapshotId = snapshot.snapshotId();
    boolean whole = Boolean.TRUE.equals(snapshot.complete());
    uncounted(!whole, timeMs);
    sendLate(snapshot.snapshotId(), out);

    SnapshotSummaryView summary = new SnapshotSummaryView(snapshot);
    Period first = earliest;
    earliest = null;
    if (summary.addsRows() && !timeFieldSettled) {
      timeFieldSettled = true;
      out.findings().cannotJudge("partition", NO_TIME_FIELD);
    }
    if (settings.by() == Basis.BOUNDS && whole && first != null && summary.addsData()) {
      advance(Watermarks.ofBounds(snapshot, first, settings), committedMs, out);
    } else if (settings.by() == Basis.WATERMARK && !summary.rewrite()) {
      settings
          .summaryKeys()
          .forEach(key -> mark(key, snapshot.summary().get(key), committedMs, out));
    }
  }

  private void mark(String key, @Nullable String text, long committedMs, ReadinessOutput out) {
    try {
      if (text != null) {
        Watermarks.parse(text, out.settings().zone())
            .ifPresent(markMs -> advance(markMs, committedMs, out));
      }
    } catch (DateTimeException e) {
      if (!saidBadWatermark) {
        saidBadWatermark = true;
        out.findings()
            .cannotJudge(
                key,
                "The watermark %s is no time: %s. Write it as 2026-01-31T23:00:00Z, or in milliseconds since 1970"
                    .formatted(key, text));
      }
    }
  }

  /** To cap a mark at its commit's time would close every period up to then. */
  private void advance(long markMs, long committedMs, ReadinessOutput out) {
    if (markMs <= committedMs + CLOCK_SKEW.toMillis() && snapshotId != null) {
      watermarkMs = Math.max(watermarkMs, Math.min(markMs, committedMs));
      periods.closeThrough(
          watermarkMs - out.settings().delay().toMillis(),
          out.settings().zone(),
          ready(watermarkMs, out));
    }
  }

  private void current(long nowMs, ReadinessOutput out) {
    Readiness settings = out.settings();
    if (settings.by() == Basis.QUIET && snapshotId != null) {
      periods.closeQuietSince(
          nowMs - settings.delay().toMillis(), settings.zone(), ready(null, out));
    }
    Period next = periods.next(settings.zone());
    Duration deadline = settings.deadline();
    if (next != null && deadline != null && nowMs - next.endMs() > deadline.toMillis()) {
      out.findings().holds(OVERDUE, overdue(next, deadline, settings));
    } else {
      out.findings().ended(OVERDUE, "No partition is past its deadline");
    }
  }

  private Finding overdue(Period period, Duration deadline, Readiness settings) {
    String partition = period.field().name() + "=" + period.value(settings.zone());
    String mark = watermarkMs == NEVER ? null : EventJson.time(watermarkMs);
    String why =
        settings.by() == Basis.QUIET
            ? "it is still being written, or no rows have come for it or a later one"
            : mark == null ? "no watermark has been seen" : "the data has reached " + mark;
    return new Finding(
        partition,
        "%s is not ready %s after its end: %s".formatted(partition, Values.text(deadline), why),
        EventJson.time(period.endMs()),
        mark);
  }

  private ObjLongConsumer<Period> ready(@Nullable Long markMs, ReadinessOutput out) {
    String head = Objects.requireNonNull(snapshotId);
    return (period, rows) -> {
      out.ready(period, rows, period.startMs() >= uncountedUntilMs, head, markMs);
      out.findings().ended(OVERDUE, period.value(out.settings().zone()) + " is ready");
    };
  }

  /** Rows that only take the place of others, as in an update, are not late. */
  private void sendLate(String snapshot, ReadinessOutput out) {
    late.values().removeIf(rows -> rows <= 0);
    late.forEach((period, rows) -> out.late(period, rows, snapshot));
    late.clear();
  }

  private void uncounted(boolean happened, long timeMs) {
    uncountedUntilMs = happened ? Math.max(uncountedUntilMs, timeMs) : uncountedUntilMs;
  }

  public static void write(StateWriter out, TableReadiness table) {
    table.periods.write(out);
    out.number(table.watermarkMs).number(table.uncountedUntilMs).optionalText(table.snapshotId);
    out.flag(table.sawSnapshot)
        .flag(table.timeFieldSettled)
        .flag(table.propertyJudged)
        .flag(table.saidBadWatermark);
    out.optional(table.earliest, Period::write);
    out.list(
        table.late.entrySet(),
        (to, late) -> Period.write(to.number(late.getValue()), late.getKey()));
  }

  public static TableReadiness read(StateReader in) {
    TableReadiness table = new TableReadiness();
    table.periods.read(in);
    table.watermarkMs = in.number();
    table.uncountedUntilMs = in.number();
    table.snapshotId = in.optionalText();
    table.sawSnapshot = in.flag();
    table.timeFieldSettled = in.flag();
    table.propertyJudged = in.flag();
    table.saidBadWatermark = in.flag();
    table.earliest = in.optional(Period::read);
    in.list(from -> Map.entry(from.number(), Period.read(from)))
        .forEach(late -> table.late.put(late.getValue(), late.getKey()));
    return table;
  }
}
