package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.FeedGuard;
import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.model.event.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** What the keyed operators of the feeds share: a {@link FeedGuard}, a clock and timers. */
@SuppressWarnings("NullAway.Init")
public abstract class GuardedOperator<O> extends AbstractStreamOperator<O>
    implements OneInputStreamOperator<Event, O>, Triggerable<String, VoidNamespace> {
  /** The guard's alerts. */
  public static final OutputTag<Event> FAILURES =
      new OutputTag<>("feed-failures", TypeInformation.of(Event.class));

  private static final long serialVersionUID = 1L;

  protected final AlertSettings alerts;
  protected transient FeedGuard guard;
  private final String feed;
  private transient InternalTimerService<VoidNamespace> timers;

  protected GuardedOperator(String feed, AlertSettings alerts) {
    this.feed = feed;
    this.alerts = alerts;
  }

  @Override
  public void open() throws Exception {
    guard = new FeedGuard(feed, alerts, metrics().counter(FeedGuard.METRIC)::inc);
    // The name under which a process function keeps its timers, as savepoints have it.
    timers = getInternalTimerService("user-timers", VoidNamespaceSerializer.INSTANCE, this);
  }

  @Override
  public void onProcessingTime(InternalTimer<String, VoidNamespace> timer) throws IOException {
    onTimer(
        new Call(timer.getKey(), FeedGuard.ANY_TABLE, null, Math.max(timer.getTimestamp(), now())));
  }

  @Override
  public void onEventTime(InternalTimer<String, VoidNamespace> timer) {}

  protected void onTimer(Call call) throws IOException {}

  /** Sets the key's timer for the next multiple of the step, so that many wishes make one timer. */
  protected void wakeAfter(long timeMs, long stepMs) {
    setTimer(stepAfter(timeMs, stepMs));
  }

  protected static long stepAfter(long timeMs, long stepMs) {
    return (timeMs / stepMs + 1) * stepMs;
  }

  protected void setTimer(long timeMs) {
    timers.registerProcessingTimeTimer(VoidNamespace.INSTANCE, timeMs);
  }

  protected void deleteTimer(long timeMs) {
    timers.deleteProcessingTimeTimer(VoidNamespace.INSTANCE, timeMs);
  }

  protected void emit(O element) {
    output.collect(new StreamRecord<>(element));
  }

  /**
   * Runs a step on state that it changes in place. What it had done before it threw is in that
   * state, so that output leaves all the same.
   *
   * @return false if it threw
   */
  protected boolean runThenEmit(Call call, Consumer<Consumer<O>> step) {
    List<O> out = new ArrayList<>();
    boolean done = guard.run(call, this::emitFailure, () -> step.accept(out::add));
    out.forEach(this::emit);
    return done;
  }

  protected void emitFailure(Event alert) {
    output.collect(FAILURES, new StreamRecord<>(alert));
  }

  protected MetricGroup metrics() {
    return getMetricGroup().addGroup("bergwatch");
  }

  protected long now() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }
}
