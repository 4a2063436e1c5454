package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.StateFormats;
import dev.bergwatch.analysis.alerts.TableRules;
import dev.bergwatch.analysis.alerts.TableState;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.model.event.Event;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Runs {@link TableRules}, keyed by table id. */
@SuppressWarnings("NullAway.Init")
public final class RuleOperator extends KeyedProcessFunction<String, Event, Event> {
  private static final long serialVersionUID = 1L;

  private final AlertSettings settings;
  private final WatchSettings watch;
  private transient TableRules rules;
  private transient ValueState<byte[]> stored;

  public RuleOperator(AlertSettings settings, WatchSettings watch) {
    this.settings = settings;
    this.watch = watch;
  }

  @Override
  public void open(OpenContext context) {
    Counter failures =
        getRuntimeContext().getMetricGroup().addGroup("bergwatch").counter("ruleFailures");
    rules = new TableRules(settings, this::startsAtHead, failures::inc);
    stored =
        getRuntimeContext()
            .getState(new ValueStateDescriptor<>("table", BytePrimitiveArraySerializer.INSTANCE));
  }

  @Override
  public void processElement(Event event, Context context, Collector<Event> out)
      throws IOException {
    TableState state = load();
    if (rules.accept(state, event, context.timerService().currentProcessingTime(), out::collect)) {
      store(state, context.timerService());
    } else {
      stored.clear();
    }
  }

  @Override
  public void onTimer(long timestamp, OnTimerContext context, Collector<Event> out)
      throws IOException {
    TableState state = load();
    rules.onClock(
        state, Math.max(timestamp, context.timerService().currentProcessingTime()), out::collect);
    store(state, context.timerService());
  }

  private boolean startsAtHead(String table) {
    Start.Mode start = watch.settingsOf(table).start().mode();
    return start == Start.Mode.LATEST || start == Start.Mode.INVENTORY;
  }

  private TableState load() throws IOException {
    byte[] bytes = stored.value();
    return bytes == null
        ? new TableState()
        : SimpleVersionedSerialization.readVersionAndDeSerialize(
            new CodecSerializer<>(StateFormats.TABLE), bytes);
  }

  private void store(TableState state, TimerService timers) throws IOException {
    if (state.worthKeeping()) {
      stored.update(
          SimpleVersionedSerialization.writeVersionAndSerialize(
              new CodecSerializer<>(StateFormats.TABLE), state));
      // On the second, which bounds a table's timers however many windows a backlog opens.
      state
          .nextTimerMs()
          .ifPresent(endMs -> timers.registerProcessingTimeTimer((endMs / 1000 + 1) * 1000));
    } else {
      stored.clear();
    }
  }
}
