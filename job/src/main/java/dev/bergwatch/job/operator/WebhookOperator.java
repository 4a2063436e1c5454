package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.analysis.alerts.Reminders;
import dev.bergwatch.analysis.alerts.StateFormats;
import dev.bergwatch.analysis.alerts.Webhook;
import dev.bergwatch.analysis.alerts.WebhookFormat;
import dev.bergwatch.connectors.http.DeliveryQueues;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Sends alerts, ready partitions and maintenance requests to the webhooks that want them, from one
 * task. Its input has a single key, which is there for the timers.
 *
 * <p>Alertmanager forgets an alert that is not sent again, and all of them when it restarts. So the
 * standing alerts that went to one are kept until they resolve, and repeated every minute.
 */
@SuppressWarnings("NullAway.Init")
public final class WebhookOperator extends GuardedOperator<Void> {

  private static final long serialVersionUID = 1L;
  private static final long PORTION_MS = 1000;

  private transient DeliveryQueues queues;
  private transient List<Reminders> reminders;
  private transient ListState<List<Event>> stored;

  /** By alert id: at most one for each table and standing rule. */
  private transient Map<String, Event> open;

  public WebhookOperator(AlertSettings alerts) {
    super("webhooks", alerts);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    stored =
        new CodecSerializer<>(StateFormats.OPEN_ALERTS)
            .listState(context.getOperatorStateStore(), "open");
    open = new LinkedHashMap<>();
    Set<String> rules = alerts.standingRuleNames();
    for (List<Event> restored : stored.get()) {
      for (Event raised : restored) {
        // A rule that was removed resolves only with its table's next event, which may never come.
        Alert alert = raised.decode().data(Alert.class);
        if (rules.contains(alert.rule())) {
          open.put(alert.alertId(), raised);
        }
      }
    }

    Map<Endpoint, UnaryOperator<byte[]>> bodies = new LinkedHashMap<>();
    alerts
        .webhooks()
        .forEach(
            hook ->
                bodies.put(hook.endpoint(), message -> hook.format().body(message, Instant.now())));
    queues = new DeliveryQueues(bodies, context.getOperatorStateStore(), metrics(), "webhook");
    reminders =
        alerts.webhooks().stream()
            .filter(hook -> hook.format() == WebhookFormat.ALERTMANAGER)
            .map(Reminders::new)
            .toList();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    queues.snapshot();
    stored.update(List.of(List.copyOf(open.values())));
  }

  @Override
  public void processElement(StreamRecord<Event> element) {
    run(Call.of(element.getValue(), now()), () -> send(element.getValue()));
  }

  @Override
  protected void onTimer(Call call) {
    run(call, () -> remind(call.nowMs()));
  }

  @Override
  public void finish() throws InterruptedException {
    queues.drain();
  }

  @Override
  public void close() throws Exception {
    if (queues != null) {
      queues.close();
    }
    super.close();
  }

  private void run(Call call, Runnable step) {
    guard.run(call, this::emitFailure, step);
    if (!open.isEmpty()) {
      wakeAfter(
          now(),
          reminders.stream().anyMatch(Reminders::isMidRound) ? PORTION_MS : Reminders.INTERVAL_MS);
    }
  }

  private void send(Event encoded) {
    ChangeEvent event = encoded.decode();
    Alert alert = event.data() instanceof Alert data ? data : null;
    if (alert != null) {
      open.remove(alert.alertId());
    }
    for (Webhook hook : alerts.webhooks()) {
      if (alerts.routes(event, hook)) {
        queues.send(hook.endpoint(), encoded.json());
        if (hook.format() == WebhookFormat.ALERTMANAGER
            && alert != null
            && alert.standing()
            && event.type() == EventType.ALERT_RAISED) {
          open.put(alert.alertId(), encoded);
        }
      }
    }
  }

  private void remind(long nowMs) {
    for (Reminders each : reminders) {
      // Reminders must not crowd news out of the queue of an endpoint that is down.
      if (queues.idle(each.endpoint())) {
        each.nextPortion(open, nowMs).forEach(message -> queues.send(each.endpoint(), message));
      }
    }
  }
}
