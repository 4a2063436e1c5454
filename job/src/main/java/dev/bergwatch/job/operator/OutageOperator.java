package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.CatalogTrouble;
import dev.bergwatch.analysis.alerts.Outages;
import dev.bergwatch.analysis.alerts.StateFormats;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Runs {@link Outages} in one task. Its input has a single key, which is there for the timers. */
@SuppressWarnings("NullAway.Init")
public final class OutageOperator extends KeyedProcessFunction<String, Event, Event>
    implements CheckpointedFunction {
  private static final long serialVersionUID = 1L;
  private static final long REVIEW_MS = 1000;

  private final AlertSettings settings;
  private transient ListState<CatalogTrouble> stored;
  private transient Outages outages;

  public OutageOperator(AlertSettings settings) {
    this.settings = settings;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    stored =
        new CodecSerializer<>(StateFormats.CATALOG)
            .listState(context.getOperatorStateStore(), "catalogs");
    outages = new Outages(settings, stored.get());
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    stored.update(outages.troubles());
  }

  @Override
  public void processElement(Event event, Context context, Collector<Event> out) {
    outages.accept(event, context.timerService().currentProcessingTime(), out::collect);
    scheduleReview(context.timerService());
  }

  @Override
  public void onTimer(long timestamp, OnTimerContext context, Collector<Event> out) {
    outages.review(context.timerService().currentProcessingTime(), out::collect);
    scheduleReview(context.timerService());
  }

  private void scheduleReview(TimerService timers) {
    if (!outages.troubles().isEmpty()) {
      // On the second, so that a thousand failures set one timer.
      timers.registerProcessingTimeTimer(
          (timers.currentProcessingTime() / REVIEW_MS + 1) * REVIEW_MS);
    }
  }
}
