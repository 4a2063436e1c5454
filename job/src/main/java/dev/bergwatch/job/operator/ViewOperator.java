package dev.bergwatch.job.operator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.connectors.view.ViewSource;
import dev.bergwatch.connectors.view.ViewWatcher;
import dev.bergwatch.connectors.view.WatcherState;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the {@link ViewWatcher} in one task. It is an operator rather than a source, since it takes
 * the commands that the tables' source has decided on, and has no splits to share out.
 */
@SuppressWarnings("NullAway.Init")
public final class ViewOperator extends AbstractStreamOperator<Event>
    implements OneInputStreamOperator<Event, Event> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ViewOperator.class);
  private static final long TICK_MS = 20;

  private final ViewSource source;
  private final SourceSettings.CaughtUpAction onCaughtUp;
  private transient ListState<WatcherState> progress;
  private transient ListState<byte[]> views;
  private transient @Nullable ViewWatcher watcher;
  private transient Map<EventType, Counter> counters;
  private transient boolean caughtUp;

  // Written by the task's thread, read by a reporter's.
  private transient volatile int viewsWatched;

  public ViewOperator(ViewSource source, SourceSettings.CaughtUpAction onCaughtUp) {
    this.source = source;
    this.onCaughtUp = onCaughtUp;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    progress =
        new CodecSerializer<>(WatcherState.CODEC)
            .listState(context.getOperatorStateStore(), "progress");
    views =
        new CodecSerializer<>(WatcherState.VIEW_CODEC)
            .listState(context.getOperatorStateStore(), "views");
    Iterator<WatcherState> restored = progress.get().iterator();
    watcher =
        new ViewWatcher(
            source,
            restored.hasNext() ? restored.next() : WatcherState.EMPTY,
            views.get(),
            SourceRuntime.system("views", MemoryBudget.ofHeap(16)));
  }

  @Override
  public void open() {
    MetricGroup group = getMetricGroup().addGroup("bergwatch");
    group.gauge("viewsWatched", () -> viewsWatched);
    counters = new EnumMap<>(EventType.class);
    counters.put(EventType.GAP_DETECTED, group.counter("viewGaps"));
    for (EventType type : EventType.values()) {
      if (type.route() == EventType.Route.VIEW) {
        counters.put(
            type, group.addGroup("type", type.shortName().replace('.', '_')).counter("events"));
      }
    }
    scheduleTick();
  }

  @Override
  public void processElement(StreamRecord<Event> element) {
    CommandTaken command = element.getValue().decode().data(CommandTaken.class);
    if (command.describes()) {
      watcher().describe(command.commandId());
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    progress.update(List.of(watcher().snapshot(context.getCheckpointId())));
    views.update(watcher().storedViews());
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    watcher().checkpointCompleted(checkpointId);
  }

  @Override
  public void close() throws Exception {
    Optional.ofNullable(watcher).ifPresent(ViewWatcher::close);
    super.close();
  }

  private void tick() {
    watcher().advance(this::emit);
    viewsWatched = watcher().viewsWatched();
    Optional<List<String>> troubles = caughtUp ? Optional.empty() : watcher().caughtUp();
    if (troubles.isPresent()) {
      caughtUp = true;
      onCaughtUp.run(troubles.get());
    }
    if (watcher().hasWork()) {
      scheduleTick();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A timer that throws fails the task.
  private void scheduleTick() {
    ProcessingTimeService clock = getProcessingTimeService();
    clock.registerTimer(clock.getCurrentProcessingTime() + TICK_MS, time -> tick());
  }

  private void emit(Event event) {
    output.collect(new StreamRecord<>(event));
    Optional.ofNullable(counters.get(event.type())).ifPresent(Counter::inc);
    if (event.type() == EventType.GAP_DETECTED) {
      LOG.warn("Gap in the view {}: {}", event.key(), event.decode().data(Gap.class).detail());
    }
  }

  private ViewWatcher watcher() {
    return requireNonNull(watcher, "The operator has not been initialized");
  }
}
