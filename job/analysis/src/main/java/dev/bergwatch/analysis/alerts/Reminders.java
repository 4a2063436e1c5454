package dev.bergwatch.analysis.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.model.event.Event;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Repeats the open alerts to one Alertmanager, a portion at a time, so that any number of them fits
 * its queue.
 */
public final class Reminders {
  public static final long INTERVAL_MS = 60_000;

  private static final int ALERTS_PER_MESSAGE = 100;

  /** A quarter of a queue, which leaves the rest to new alerts. */
  private static final int PORTION_BYTES = 4 << 20;

  private final Webhook hook;

  /** The ids of the alerts that this round has yet to repeat. */
  private final Deque<String> waiting = new ArrayDeque<>();

  private long nextRoundMs;

  public Reminders(Webhook hook) {
    this.hook = hook;
  }

  public Endpoint endpoint() {
    return hook.endpoint();
  }

  public boolean isMidRound() {
    return !waiting.isEmpty();
  }

  /**
   * The messages to send now that the queue is empty.
   *
   * @param open by alert id. One that was resolved in the middle of a round is left out.
   */
  public List<byte[]> nextPortion(Map<String, Event> open, long nowMs) {
    if (waiting.isEmpty() && nowMs >= nextRoundMs) {
      nextRoundMs = (nowMs / INTERVAL_MS + 1) * INTERVAL_MS;
      waiting.addAll(open.keySet());
    }
    List<String> alerts = new ArrayList<>();
    for (long bytes = 0; bytes < PORTION_BYTES && !waiting.isEmpty(); ) {
      Event raised = open.get(waiting.remove());
      if (raised != null && hook.wants(raised.decode())) {
        alerts.add(raised.toString());
        bytes += raised.json().length;
      }
    }
    return Lists.partition(alerts, ALERTS_PER_MESSAGE).stream()
        .map(batch -> String.join("\n", batch).getBytes(UTF_8))
        .toList();
  }
}
