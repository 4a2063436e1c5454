package dev.bergwatch.analysis.authors;

import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.authors.RecentVersion.Step;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A table's alerts, which leave in the order in which they came. */
final class WaitingAlerts {
  /** With one more, the oldest leaves without an actor. */
  static final int MAX_ALERTS = 100;

  private final Deque<Waiting> queue = new ArrayDeque<>();

  /**
   * @param cause see {@link Causes}; null if the alert can have no actor
   */
  private record Waiting(Event alert, @Nullable Long cause, long untilMs) {
    static void write(StateWriter out, Waiting waiting) {
      StoredEvent.write(out, waiting.alert);
      out.optional(waiting.cause, StateWriter::bits).number(waiting.untilMs);
    }

    static Waiting read(StateReader in) {
      return new Waiting(StoredEvent.read(in), in.optional(StateReader::bits), in.number());
    }
  }

  void add(Event encoded, Alert alert, long nowMs, long waitMs) {
    Long cause = encoded.type() == EventType.ALERT_RAISED ? Causes.behind(alert) : null;
    queue.add(new Waiting(encoded, cause, nowMs + (alert.historical() ? 0 : waitMs)));
  }

  /** Sends the alerts up to the first that may yet learn its author. */
  void release(RecentVersions versions, long nowMs, Consumer<Event> out) {
    while (!queue.isEmpty()) {
      Waiting next = queue.getFirst();
      Long cause = next.cause();
      RecentVersion version = cause == null ? null : versions.withCause(cause);
      boolean hopeless = cause == null || (version != null && version.step != Step.COMMIT);
      String actor = hopeless || version == null ? null : version.actor;
      if (actor == null && !hopeless && nowMs < next.untilMs() && queue.size() <= MAX_ALERTS) {
        return;
      }
      queue.removeFirst();
      out.accept(actor == null ? next.alert() : withActor(next.alert(), actor));
    }
  }

  /** The id stays: a receiver must know a repeat after a crash, with an actor or without. */
  private static Event withActor(Event encoded, String actor) {
    return Cause.amend(encoded, alert -> alert.by(actor));
  }

  /** Only the first alert's: the others cannot leave before it. */
  LongStream deadlines() {
    return queue.stream().limit(1).mapToLong(Waiting::untilMs);
  }

  void write(StateWriter out) {
    out.list(queue, Waiting::write);
  }

  void read(StateReader in) {
    queue.addAll(in.list(Waiting::read));
  }
}
