package dev.bergwatch.analysis.feed;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A feed that is derived from each table's events, with some state for each table. It is plain
 * Java, so that the job and {@code replay} derive the same.
 *
 * <p>A call may change the state that it is given. It returns the state to keep, or null for none.
 */
public interface TableFeed<S, O> {
  Set<EventType> inputs();

  StateCodec<S> codec();

  @Nullable S onEvent(
      @Nullable S state, Event encoded, ChangeEvent event, long nowMs, Consumer<O> out);

  /** When the state next needs {@link #onTimer}. */
  default OptionalLong timerMs(S state) {
    return OptionalLong.empty();
  }

  default @Nullable S onTimer(S state, long nowMs, Consumer<O> out) {
    return state;
  }

  /** Hands the feed an event. No state outlives its table's last. */
  default @Nullable S accept(@Nullable S state, Event encoded, long nowMs, Consumer<O> out) {
    ChangeEvent event = encoded.decode();
    S next = onEvent(state, encoded, event, nowMs, out);
    return TableEnd.of(event) == null ? next : null;
  }

  /**
   * Derives the feed from one table's history. The clock stands still, so only commit times count.
   *
   * @param history plays the table's events to a consumer
   * @return the state after the last of them
   */
  default @Nullable S replay(Consumer<Consumer<Event>> history, Consumer<O> out) {
    AtomicReference<@Nullable S> state = new AtomicReference<>();
    history.accept(
        event -> {
          if (inputs().contains(event.type())) {
            state.set(accept(state.get(), event, 0, out));
          }
        });
    return state.get();
  }
}
