package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.split.Baseline;
import dev.bergwatch.connectors.source.split.CommandInstructions;
import dev.bergwatch.connectors.source.split.CommandReceipt;
import dev.bergwatch.connectors.source.split.HintBatch;
import dev.bergwatch.connectors.source.split.ReaderInstructions;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.connectors.source.split.SplitBatch;
import dev.bergwatch.connectors.source.split.StillReading;
import dev.bergwatch.connectors.state.CheckpointTracker;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits what its tables' fetches have read, one event at a time, so a checkpoint can fall between
 * any two files of a commit.
 *
 * <p>It does not extend {@code SourceReaderBase}, whose one fetcher would let a hung table hold up
 * the rest, and whose splits each cost a set of metrics.
 */
public final class TableReader implements SourceReader<Event, SplitBatch> {
  private static final Logger LOG = LoggerFactory.getLogger(TableReader.class);
  private static final long TICK_MS = 20;
  private static final long STATUS_INTERVAL_MS = 250;

  /** Soon after the start, so that {@code status} has something to read. */
  private static final long FIRST_HEARTBEAT_MS = 3_000;

  private final SourceReaderContext flink;
  private final ReaderContext context;
  private final Duration heartbeatInterval;
  private final FetchQueue queue = new FetchQueue();
  private final ReaderTables tables;
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(Threads.named("tick"));

  // The batch that is being emitted, its table, and how far it has got.
  private FetchQueue.@Nullable Batch batch;
  private @Nullable TableSplitState table;
  private int nextStep;

  private boolean started;
  private long statusDueMs;
  private long heartbeatDueMs;
  private @Nullable Set<String> toldFailingCatalogs;
  private @Nullable ReaderStatus sentStatus;
  private CommandReceipt sentReceipt = CommandReceipt.NONE;

  /** To be sent by the next poll, which never comes if the checkpoint stops the job. */
  private @Nullable StillReading afterCheckpoint;

  public TableReader(SourceSettings settings, SourceReaderContext flink, SourceRuntime runtime) {
    long nowMs = runtime.clock().millis();
    SourceMetrics metrics = new SourceMetrics(flink.metricGroup(), runtime.clock());
    this.flink = flink;
    this.context = new ReaderContext(settings, runtime, new CheckpointTracker(nowMs), metrics);
    this.heartbeatInterval = settings.watch().polling().heartbeatInterval();
    this.heartbeatDueMs =
        nowMs
            + (heartbeatInterval.isZero()
                ? FIRST_HEARTBEAT_MS
                : Math.min(FIRST_HEARTBEAT_MS, heartbeatInterval.toMillis()));
    this.tables = new ReaderTables(context, queue);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail, and ends with the executor.
  public void start() {
    started = true;
    ticker.scheduleWithFixedDelay(queue::wake, 0, TICK_MS, TimeUnit.MILLISECONDS);
  }

  /** Flink hands over restored splits before it starts the reader. */
  @Override
  public void addSplits(List<SplitBatch> splits) {
    tables.add(SplitBatch.tablesOf(splits), !started);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Event> output) {
    if (afterCheckpoint != null) {
      flink.sendSourceEventToCoordinator(afterCheckpoint);
      afterCheckpoint = null;
      return InputStatus.MORE_AVAILABLE;
    }
    Consumer<Event> out = event -> emit(event, output);
    if (batch == null) {
      tables.advance(flink.currentParallelism(), out);
      reportIfDue(out);
      batch = queue.poll();
      if (batch == null) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      table = tables.tableOf(batch.task());
      nextStep = 0;
    }
    FetchQueue.Batch current = batch;
    if (table != null && nextStep < current.steps().size()) {
      table.onFetched(current.steps().get(nextStep++), out);
    } else {
      batch = null;
      current.task().emitted(current);
      if (table != null) {
        tables.emitted(current, table, out);
      }
    }
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<@Nullable Void> isAvailable() {
    return batch == null ? queue.available() : CompletableFuture.completedFuture(null);
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof HintBatch hints) {
      flink.sendSourceEventToCoordinator(tables.route(hints));
      queue.wake();
    } else if (event instanceof Baseline baseline) {
      tables.offer(baseline);
    } else if (event instanceof CommandInstructions commands) {
      tables.commands().follow(commands);
      queue.wake();
    } else {
      tables.follow((ReaderInstructions) event);
    }
  }

  @Override
  public List<SplitBatch> snapshotState(long checkpointId) {
    context.checkpoints().taken(checkpointId, context.nowMs());
    afterCheckpoint = new StillReading(checkpointId);
    queue.wake();
    return SplitBatch.of(tables.snapshot());
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    context.checkpoints().completed(checkpointId);
    tables.checkpointCompleted();
  }

  @Override
  public void notifyNoMoreSplits() {
    throw new UnsupportedOperationException("A catalog can always gain a table");
  }

  @Override
  public void close() {
    ticker.shutdownNow();
    context.runtime().executor().shutdownNow();
    tables.close();
  }

  private void emit(Event event, ReaderOutput<Event> output) {
    output.collect(event);
    context.metrics().emitted(event.type());
    if (event.type() == EventType.GAP_DETECTED) {
      Gap gap = event.decode().data(Gap.class);
      if (!gap.routine()) {
        LOG.warn("Gap in {}: {}", event.key(), gap.detail());
      }
    }
  }

  private void reportIfDue(Consumer<Event> out) {
    long nowMs = context.nowMs();
    if (nowMs < statusDueMs) {
      return;
    }
    statusDueMs = nowMs + STATUS_INTERVAL_MS;
    int index = flink.getIndexOfSubtask();
    Heartbeat heartbeat =
        tables
            .stats()
            .heartbeat(
                index, flink.currentParallelism(), heartbeatInterval, tables.failingCatalogs());
    context.metrics().update(heartbeat, tables.oldestPollMs(), nowMs);
    ReaderStatus status = tables.status(heartbeat);
    if (!status.equals(sentStatus)) {
      sentStatus = status;
      flink.sendSourceEventToCoordinator(status);
    }
    CommandReceipt receipt = tables.commands().receipt();
    if (!receipt.equals(sentReceipt)) {
      sentReceipt = receipt;
      flink.sendSourceEventToCoordinator(receipt);
    }
    Set<String> failing = tables.failingCatalogs().keySet();
    // An outage is timed from the first heartbeat that tells of it, so that one does not wait.
    if (nowMs >= heartbeatDueMs
        || (toldFailingCatalogs != null && !toldFailingCatalogs.equals(failing))) {
      boolean sent = !heartbeatInterval.isZero();
      heartbeatDueMs = sent ? nowMs + heartbeatInterval.toMillis() : Long.MAX_VALUE;
      toldFailingCatalogs = failing;
      // The one event that is about the clock, so its id may come from it.
      out.accept(
          new EventScope(
                  "heartbeat/" + index,
                  "bergwatch",
                  "heartbeat",
                  null,
                  null,
                  nowMs,
                  Long.toString(nowMs))
              .event(sent ? EventType.HEARTBEAT : EventType.READER_STATUS, heartbeat));
    }
  }
}
