package dev.bergwatch.analysis.alerts;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Folds one table's repeats. The first alert leaves at once and opens a window; the repeats within
 * it leave as one alert when it closes, which opens the next.
 *
 * <p>A window closes by commit time, so a backlog folds as it would have live, or by the clock, so
 * that a table that falls silent does not keep its last repeats.
 */
final class AlertGrouping {
  /** To open one more, the window that holds least back is closed early. */
  static final int MAX_WINDOWS = 50;

  private final Map<String, Window> windows = new TreeMap<>();

  private record Window(long endCommitMs, long endClockMs, int repeats, @Nullable Event last) {
    static void write(StateWriter out, Window window) {
      out.number(window.endCommitMs).number(window.endClockMs).number(window.repeats);
      out.optional(window.last, StoredEvent::write);
    }

    static Window read(StateReader in) {
      return new Window(in.number(), in.number(), in.integer(), in.optional(StoredEvent::read));
    }
  }

  void offer(Event raised, long lengthMs, long nowMs, Consumer<Event> out) {
    ChangeEvent event = raised.decode();
    Alert alert = event.data(Alert.class);
    // History reaches no webhook, so it must not swallow an alert that would.
    String era = alert.historical() ? "past:" : "live:";
    String key = era + alert.alertId();

    Window open = windows.get(key);
    if (open != null) {
      windows.put(
          key, new Window(open.endCommitMs(), open.endClockMs(), open.repeats() + 1, raised));
      return;
    }
    while (lengthMs > 0 && windows.size() >= MAX_WINDOWS) {
      Comparator<Window> leastNeeded =
          Comparator.comparingInt(Window::repeats).thenComparingLong(Window::endCommitMs);
      String closing =
          Collections.min(windows.entrySet(), Map.Entry.comparingByValue(leastNeeded)).getKey();
      summarize(requireNonNull(windows.remove(closing)), out);
    }
    out.accept(raised);
    if (lengthMs > 0) {
      windows.put(
          key, new Window(event.time().toEpochMilli() + lengthMs, nowMs + lengthMs, 0, null));
    }
  }

  /** Closes the windows that have ended by either measure. */
  void close(long commitMs, long nowMs, long lengthMs, Consumer<Event> out) {
    for (String key : List.copyOf(windows.keySet())) {
      Window window = requireNonNull(windows.get(key));
      if (commitMs < window.endCommitMs() && nowMs < window.endClockMs()) {
        continue;
      }
      windows.remove(key);
      summarize(window, out);
      long nextEndMs = window.endCommitMs() + lengthMs;
      if (window.repeats() > 0 && lengthMs > 0 && commitMs < nextEndMs) {
        windows.put(key, new Window(nextEndMs, nowMs + lengthMs, 0, null));
      }
    }
  }

  void closeAll(Consumer<Event> out) {
    windows.values().forEach(window -> summarize(window, out));
    windows.clear();
  }

  /** When, by the clock, the next window ends. */
  OptionalLong nextEndMs() {
    return windows.values().stream().mapToLong(Window::endClockMs).min();
  }

  private static void summarize(Window window, Consumer<Event> out) {
    Event last = window.last();
    if (last != null) {
      ChangeEvent event = last.decode();
      Alert counted = event.data(Alert.class).withCount(window.repeats());
      out.accept(
          window.repeats() == 1
              ? last
              : EventScope.causedBy(last.tableId(), event)
                  .event(EventType.ALERT_RAISED, counted, window.repeats()));
    }
  }

  void write(StateWriter out) {
    out.map(windows, Window::write);
  }

  void read(StateReader in) {
    windows.putAll(in.map(Window::read));
  }
}
