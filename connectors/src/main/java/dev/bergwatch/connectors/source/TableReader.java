package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits what its tables' turns have read, one event at a time, so a checkpoint can fall between any
 * two files of a commit.
 *
 * <p>It does not extend {@code SourceReaderBase}, whose one fetcher would let a hung table hold up
 * the rest, and whose splits each cost a set of metrics.
 */
final class TableReader implements SourceReader<Event, TableSplit> {
  private static final Logger LOG = LoggerFactory.getLogger(TableReader.class);
  private static final long TICK_MS = 20;
  private static final long CENSUS_MS = 250;

  /** Soon after the start, so that {@code status} has something to read. */
  private static final long FIRST_HEARTBEAT_MS = 3_000;

  private final SourceReaderContext context;
  private final InstantSource clock;
  private final Duration heartbeatInterval;
  private final FetchQueue outbox = new FetchQueue();
  private final CheckpointTracker checkpoints;
  private final ReaderTables tables;
  private final SourceMetrics metrics;
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(Threads.named("tick"));

  private FetchQueue.@Nullable Batch batch;
  private int nextStep;
  private boolean started;
  private long censusAtMs;
  private long heartbeatAtMs;
  private @Nullable ReaderStatus reported;

  TableReader(SourceSettings settings, SourceReaderContext context, InstantSource clock) {
    this.context = context;
    this.clock = clock;
    this.heartbeatInterval = settings.watch().polling().heartbeatInterval();
    this.heartbeatAtMs =
        clock.millis() + Math.min(FIRST_HEARTBEAT_MS, heartbeatInterval.toMillis());
    this.checkpoints = new CheckpointTracker(clock.millis());
    this.tables = new ReaderTables(settings, checkpoints, outbox, clock);
    this.metrics = new SourceMetrics(context.metricGroup(), clock);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail, and ends with the executor.
  public void start() {
    started = true;
    ticker.scheduleWithFixedDelay(outbox::wake, 0, TICK_MS, TimeUnit.MILLISECONDS);
  }

  /** Flink hands over restored splits before it starts the reader. */
  @Override
  public void addSplits(List<TableSplit> splits) {
    splits.forEach(split -> tables.add(split, !started));
    tables.obey(tables.orders());
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Event> output) {
    if (batch == null) {
      attend(output);
      batch = outbox.poll();
      nextStep = 0;
    }
    FetchQueue.Batch current = batch;
    if (current == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    TableSplitState table = current.turn().table();
    if (!current.turn().equals(table.turn)) {
      // The turn was given up on, and the table has gone on from its own cursor.
      current.turn().emitted(current);
      batch = null;
    } else if (nextStep < current.steps().size()) {
      take(table, current.steps().get(nextStep++), output);
    } else {
      batch = null;
      current.turn().emitted(current);
      if (current.ending() != null) {
        metrics.polled(current.turn(), current.ending(), clock.millis());
        tables.ended(current.turn(), current.ending(), (of, event) -> emit(of, event, output));
      }
    }
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<@Nullable Void> isAvailable() {
    return batch == null ? outbox.available() : CompletableFuture.completedFuture(null);
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    tables.obey((ReaderInstructions) event);
  }

  @Override
  public List<TableSplit> snapshotState(long checkpointId) {
    checkpoints.taken(checkpointId, clock.millis());
    return tables.all().stream().map(table -> table.split(checkpoints)).toList();
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    checkpoints.completed(checkpointId);
    tables.checkpointCompleted();
  }

  @Override
  public void notifyNoMoreSplits() {
    throw new UnsupportedOperationException("A catalog can always gain a table");
  }

  @Override
  public void close() {
    ticker.shutdownNow();
    tables.close();
  }

  private void take(TableSplitState table, FetchQueue.Step step, ReaderOutput<Event> output) {
    Event event = step.event();
    if (event != null) {
      emit(table, event, output);
      if (event.type() == EventType.VERSION_COMPLETED && checkpoints.hold(table.caughtUpMark)) {
        metrics.committedAgo(
            clock.millis() - requireNonNull(step.after().digest()).version().lastUpdatedMs());
      }
    }
    table.cursor = step.after();
  }

  private void emit(TableSplitState table, Event event, ReaderOutput<Event> output) {
    output.collect(event);
    metrics.emitted(event.type());
    if (!event.type().internal()) {
      table.emitMark = checkpoints.mark();
    }
    if (event.type() == EventType.GAP_DETECTED) {
      Gap gap = event.decode().data(Gap.class);
      if (!gap.routine()) {
        LOG.warn("Gap in {}: {}", event.key(), gap.detail());
      }
    }
  }

  /** Between two batches: all that goes by the clock. */
  private void attend(ReaderOutput<Event> output) {
    tables.advance(context.currentParallelism(), (table, event) -> emit(table, event, output));
    long nowMs = clock.millis();
    if (nowMs < censusAtMs) {
      return;
    }
    censusAtMs = nowMs + CENSUS_MS;
    ReaderStats census = ReaderStats.of(tables, nowMs);
    metrics.counted(census, nowMs);
    ReaderStatus report = census.report(tables, checkpoints);
    if (!report.equals(reported)) {
      reported = report;
      context.sendSourceEventToCoordinator(report);
    }
    if (!heartbeatInterval.isZero() && nowMs >= heartbeatAtMs) {
      heartbeatAtMs = nowMs + heartbeatInterval.toMillis();
      output.collect(
          census.heartbeat(
              context.getIndexOfSubtask(), context.currentParallelism(), heartbeatInterval, nowMs));
      metrics.emitted(EventType.HEARTBEAT);
    }
  }
}
