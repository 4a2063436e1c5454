package dev.bergwatch.connectors.notification;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpHandler;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.notification.NotificationSettings.Listener;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** Receives from every source, on threads of its own. It lives as long as the enumerator. */
public final class Notifications implements AutoCloseable {
  private final @Nullable HttpListener listener;
  private final List<Subscription> subscriptions;
  private final Map<String, TopicPosition> topics;

  private Notifications(
      @Nullable HttpListener listener,
      List<Subscription> subscriptions,
      Map<String, TopicPosition> topics) {
    this.listener = listener;
    this.subscriptions = subscriptions;
    this.topics = topics;
  }

  /**
   * Returns without waiting for any broker or queue. Those are retried for as long as they fail.
   *
   * @param positions what {@link #positions} gave; a topic without one starts at its end
   * @param pages served beside the notifications, by path
   * @param sink called from several threads; it must not block, and bounds what it keeps
   * @throws SetupException if the port cannot be bound
   */
  public static Notifications start(
      NotificationSettings settings,
      Map<String, String> positions,
      Map<String, Supplier<StatusPage>> pages,
      MetricGroup metrics,
      Consumer<Hint> sink) {
    Inbox.Counters counters = Inbox.Counters.in(metrics);
    Map<String, Inbox> posted = new HashMap<>();
    Map<String, TopicPosition> topics = new HashMap<>();
    List<Subscription> subscriptions = new ArrayList<>();
    for (Source source : settings.sources()) {
      Inbox inbox = new Inbox(source, settings.masking(), counters, sink);
      String name = source.name();
      String topic = source.topic();
      String queue = source.sqs();
      if (topic != null) {
        KafkaSettings kafka = requireNonNull(settings.kafka());
        TopicPosition position = new TopicPosition(topic, positions.get(name));
        topics.put(name, position);
        subscriptions.add(
            new Subscription(name, () -> new TopicReceiver(kafka, topic, position), inbox));
      } else if (queue != null) {
        subscriptions.add(
            new Subscription(name, () -> new QueueReceiver(queue, source.target()), inbox));
      } else {
        posted.put(name, inbox);
      }
    }
    // The port comes first, so that nothing is left running if it is taken.
    Listener http = settings.http();
    HttpListener listener =
        http == null
            ? null
            : new HttpListener(
                http,
                handler(pages, new NotificationHandler(http.token(), posted)),
                HttpListener.DEADLINE);
    subscriptions.forEach(Subscription::start);
    return new Notifications(listener, subscriptions, topics);
  }

  private static HttpHandler handler(Map<String, Supplier<StatusPage>> pages, HttpHandler others) {
    return exchange -> {
      Supplier<StatusPage> page = pages.get(exchange.getRequestURI().getPath());
      if (page == null) {
        others.handle(exchange);
      } else {
        page.get().send(exchange);
      }
    };
  }

  /**
   * Consumes nothing, and leaves the port alone, since a running job may hold it.
   *
   * @throws SetupException if the topic or the queue cannot be reached, or the token not read
   */
  public static void check(NotificationSettings settings, Source source) {
    String topic = source.topic();
    String queue = source.sqs();
    Listener http = settings.http();
    if (topic != null) {
      try (TopicReceiver receiver =
          new TopicReceiver(
              requireNonNull(settings.kafka()), topic, new TopicPosition(topic, null))) {
        receiver.ends();
      }
    } else if (queue != null) {
      try (QueueReceiver receiver = new QueueReceiver(queue, source.target())) {
        receiver.check();
      }
    } else if (http != null && http.token() != null) {
      NotificationHandler.resolve(http.token());
    }
  }

  /**
   * By source name, and from any thread. A position is past a message only once the sink has it.
   */
  public Map<String, String> positions() {
    Map<String, String> positions = new TreeMap<>();
    topics.forEach(
        (name, position) -> {
          String text = position.text();
          if (text != null) {
            positions.put(name, text);
          }
        });
    return positions;
  }

  /** The port is free when this returns. */
  @Override
  public void close() {
    if (listener != null) {
      listener.close();
    }
    subscriptions.forEach(Subscription::stop);
    subscriptions.forEach(Subscription::awaitEnd);
  }
}
