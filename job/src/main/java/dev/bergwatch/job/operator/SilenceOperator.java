package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.analysis.alerts.Silences;
import dev.bergwatch.analysis.alerts.StateFormats;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link Silences} in one task, and gives each alert its link to the console. Its output is
 * for the topic, and its side output for the webhooks. Its input has a single key, which is there
 * for the timers.
 */
@SuppressWarnings("NullAway.Init")
public final class SilenceOperator extends GuardedOperator<Event> implements Silences.Output {
  public static final OutputTag<Event> UNSILENCED =
      new OutputTag<>("unsilenced", TypeInformation.of(Event.class));

  private static final long serialVersionUID = 1L;
  private static final long REVIEW_MS = 1000;

  private final @Nullable String consoleUrl;
  private transient ListState<Silences> stored;
  private transient Silences silences;

  /** What the step under way has to emit: the guard must not see a failure of the output. */
  private transient List<Runnable> pending;

  public SilenceOperator(AlertSettings alerts, @Nullable String consoleUrl) {
    super("silences", alerts);
    this.consoleUrl = consoleUrl;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    stored =
        new CodecSerializer<>(StateFormats.SILENCES)
            .listState(context.getOperatorStateStore(), "silences");
    Iterator<Silences> restored = stored.get().iterator();
    silences = restored.hasNext() ? restored.next() : new Silences();
    silences.keepOnlyAlertsOf(alerts.standingRuleNames());
    pending = new ArrayList<>();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    stored.update(List.of(silences));
  }

  /** An alert that cannot be judged is delivered. */
  @Override
  public void processElement(StreamRecord<Event> element) {
    Event event = element.getValue();
    if (!run(Call.of(event, now()), () -> silences.accept(linked(event), now(), this))
        && !event.type().internal()) {
      deliver(event);
    }
  }

  @Override
  protected void onTimer(Call call) {
    run(call, () -> silences.review(call.nowMs(), this));
  }

  /** At the end of {@code run --once}, which may come before the first timer. */
  @Override
  public void finish() {
    boolean more;
    do {
      more = silences.review(now(), this);
      flush();
    } while (more);
  }

  @Override
  public void toTopic(Event event) {
    pending.add(() -> emit(event));
  }

  @Override
  public void toWebhooks(Event alert) {
    pending.add(() -> deliver(alert));
  }

  private Event linked(Event event) {
    String console = consoleUrl;
    return console == null || event.type().internal()
        ? event
        : Cause.amend(event, alert -> alert.linkedTo(console));
  }

  private boolean run(Call call, Runnable step) {
    boolean done = guard.run(call, this::toWebhooks, step);
    flush();
    if (silences.isBusy()) {
      wakeAfter(now(), REVIEW_MS);
    }
    return done;
  }

  private void flush() {
    pending.forEach(Runnable::run);
    pending.clear();
  }

  private void deliver(Event alert) {
    emit(alert);
    if (alert.type() != EventType.ALERT_DESCRIBED) {
      output.collect(UNSILENCED, new StreamRecord<>(alert));
    }
  }
}
