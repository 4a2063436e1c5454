package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.state.CheckpointTracker;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.ViewData;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Events that wait until a checkpoint holds them. A view has no log from which to derive a change
 * again, so a crash must not take back what consumers have seen. After a restore the same events go
 * out again.
 */
final class Outbox {
  /** Beyond this, no more views are read. Those under way add theirs all the same. */
  private static final int MAX_BYTES = 8 << 20;

  private final CheckpointTracker checkpoints;
  private final Deque<Marked> waiting = new ArrayDeque<>();

  /** Each view's last event in a transaction that may still be open, by the view's id. */
  private final Map<String, Marked> uncommitted = new LinkedHashMap<>();

  private final boolean transactional;
  private long bytes;

  private record Marked(Event event, long mark) {}

  /** Its part of a checkpoint. */
  record State(List<Event> waiting, List<Event> uncommitted, long uncommittedSinceMs) {
    static final State EMPTY = new State(List.of(), List.of(), 0);

    void write(StateWriter out) {
      out.list(waiting, StoredEvent::write)
          .list(uncommitted, StoredEvent::write)
          .number(uncommittedSinceMs);
    }

    static State read(StateReader in) {
      return new State(in.list(StoredEvent::read), in.list(StoredEvent::read), in.number());
    }
  }

  /**
   * @param transactionTimeout of an exactly-once sink downstream, if there is one
   */
  Outbox(State restored, @Nullable Duration transactionTimeout, long nowMs) {
    this.checkpoints = new CheckpointTracker(nowMs);
    this.transactional = transactionTimeout != null;
    if (transactionTimeout != null
        && nowMs - restored.uncommittedSinceMs() > transactionTimeout.toMillis()) {
      restored
          .uncommitted()
          .forEach(event -> add(deliveryUncertain(event), CheckpointTracker.RESTORED));
    }
    restored.waiting().forEach(event -> add(event, CheckpointTracker.RESTORED));
  }

  void add(Event event) {
    add(event, checkpoints.mark());
  }

  /** For a signal that may be lost, and only has to follow what was added before it. */
  void addUnstored(Event signal) {
    add(signal, CheckpointTracker.RESTORED);
  }

  boolean hasRoom() {
    return bytes < MAX_BYTES;
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  void release(Consumer<Event> out) {
    while (!waiting.isEmpty() && checkpoints.hold(waiting.element().mark())) {
      Event event = waiting.remove().event();
      bytes -= event.json().length;
      if (transactional
          && event.type() != EventType.VIEW_DESCRIBED
          && event.decode().data() instanceof ViewData) {
        uncommitted.put(event.tableId(), new Marked(event, checkpoints.mark()));
      }
      out.accept(event);
    }
  }

  State snapshot(long checkpointId, long nowMs) {
    checkpoints.taken(checkpointId, nowMs);
    return new State(
        waiting.stream()
            .filter(each -> each.event().type() != EventType.VIEWS_CURRENT)
            .map(Marked::event)
            .toList(),
        uncommitted.values().stream().map(Marked::event).toList(),
        checkpoints.uncommittedSinceMs());
  }

  void checkpointCompleted(long checkpointId) {
    checkpoints.completed(checkpointId);
    uncommitted.values().removeIf(sent -> checkpoints.hold(sent.mark()));
  }

  private void add(Event event, long mark) {
    waiting.add(new Marked(event, mark));
    bytes += event.json().length;
  }

  private static Event deliveryUncertain(Event sent) {
    return EventScope.causedBy(sent.tableId(), sent.decode())
        .event(EventType.GAP_DETECTED, Gap.deliveryUncertain(true));
  }
}
