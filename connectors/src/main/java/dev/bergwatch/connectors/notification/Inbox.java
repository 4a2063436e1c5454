package dev.bergwatch.connectors.notification;

import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.policy.Masking;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns one source's messages into hints, and keeps count. Called from any transport's threads. */
final class Inbox {
  static final int MAX_HINTS_PER_MESSAGE = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

  private final Source source;
  private final Masking masking;
  private final Counters counters;
  private final Consumer<Hint> sink;
  private final AtomicBoolean failing = new AtomicBoolean();
  private final AtomicBoolean sawMalformed = new AtomicBoolean();

  /** Shared by all sources. */
  record Counters(Counter received, Counter malformed, Counter ignored, Counter failures) {
    /** An enumerator that is started again gets the same group, which refuses a name twice. */
    private static final Map<MetricGroup, Counters> REGISTERED =
        Collections.synchronizedMap(new WeakHashMap<>());

    static Counters in(MetricGroup metrics) {
      return REGISTERED.computeIfAbsent(metrics, Counters::register);
    }

    private static Counters register(MetricGroup metrics) {
      return new Counters(
          metrics.counter("notificationsReceived", new ThreadSafeSimpleCounter()),
          metrics.counter("notificationsMalformed", new ThreadSafeSimpleCounter()),
          metrics.counter("notificationsIgnored", new ThreadSafeSimpleCounter()),
          metrics.counter("notificationFailures", new ThreadSafeSimpleCounter()));
    }
  }

  Inbox(Source source, Masking masking, Counters counters, Consumer<Hint> sink) {
    this.source = source;
    this.masking = masking;
    this.counters = counters;
    this.sink = sink;
  }

  /** Hands over the message's hints. Returns why it is malformed, or null if it is not. */
  @Nullable String accept(Message message) {
    counters.received().inc();
    if (message.isTooLarge()) {
      return malformed("the body is larger than 1 MiB");
    }
    List<Hint> hints;
    try {
      hints = source.format().read(message, source, masking);
    } catch (MalformedException e) {
      return malformed(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      // Or a topic would stall on this message for good. The failure's text may quote it.
      return malformed("reading it gave a " + e.getClass().getSimpleName());
    }
    if (hints.isEmpty()) {
      counters.ignored().inc();
    }
    hints.stream().limit(MAX_HINTS_PER_MESSAGE).forEach(sink);
    return null;
  }

  /** Counts a request that is turned away. Anyone can cause one, so it is not logged. */
  void refused() {
    counters.failures().inc();
  }

  /** Logs only the first failure of an episode. */
  void failed(Throwable failure) {
    counters.failures().inc();
    if (failing.compareAndSet(false, true)) {
      LOG.warn(
          "No notifications from {} for now; polling goes on. {}",
          source,
          Failures.describe(failure));
    }
  }

  void works() {
    if (failing.compareAndSet(true, false)) {
      LOG.info("Notifications from {} work again", source);
    }
  }

  private String malformed(String cause) {
    counters.malformed().inc();
    if (sawMalformed.compareAndSet(false, true)) {
      LOG.warn(
          "Skipped a notification from {}: {}. Check the source's format; notificationsMalformed counts any more",
          source,
          cause);
    }
    return cause;
  }
}
