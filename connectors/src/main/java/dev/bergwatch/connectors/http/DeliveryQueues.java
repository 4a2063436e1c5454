package dev.bergwatch.connectors.http;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An operator's HTTP endpoints. A checkpoint saves what is undelivered instead of waiting for it,
 * so delivery is at least once and a dead endpoint holds nothing up. For the task's thread only.
 */
public final class DeliveryQueues implements AutoCloseable {
  /**
   * How long a checkpoint waits for endpoints that are answering. Without it, a job that is stopped
   * with a savepoint would send its last messages twice.
   */
  private static final Duration CHECKPOINT_WAIT = Duration.ofSeconds(1);

  private static final Duration DRAIN_WAIT = Duration.ofSeconds(60);
  private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(10);
  private static final Logger LOG = LoggerFactory.getLogger(DeliveryQueues.class);

  private final Map<String, DeliveryQueue> queues = new LinkedHashMap<>();
  private final ListState<Undelivered> state;

  /**
   * Starts delivering, beginning with what the restored state holds.
   *
   * @param bodies for each endpoint, what makes a request's body from a message when it is sent
   * @param prefix of the metrics' names
   */
  public DeliveryQueues(
      Map<Endpoint, UnaryOperator<byte[]>> bodies,
      OperatorStateStore store,
      MetricGroup metrics,
      String prefix)
      throws Exception {
    state = Undelivered.SERIALIZER.listState(store, "undelivered");
    List<Undelivered> restored = new ArrayList<>();
    state.get().forEach(restored::add);

    DeliveryCounters counters = new DeliveryCounters();
    counters.register(metrics, prefix);
    bodies.forEach(
        (endpoint, body) ->
            queues.put(endpoint.name(), new DeliveryQueue(endpoint, body, counters)));
    metrics.gauge(
        prefix + "Queued", () -> queues.values().stream().mapToInt(DeliveryQueue::size).sum());

    Set<String> removed = new TreeSet<>();
    for (Undelivered entry : restored) {
      DeliveryQueue queue = queues.get(entry.endpoint());
      if (queue == null) {
        removed.add(entry.endpoint());
        counters.dropped().inc();
      } else {
        queue.add(entry.message());
      }
    }
    removed.forEach(
        name -> LOG.warn("Dropped the messages for {}, which is no longer configured.", name));
  }

  /** Queues a message, without blocking. */
  public void send(Endpoint endpoint, byte[] message) {
    queueOf(endpoint).add(message);
  }

  /** Whether everything sent so far has been delivered or given up. */
  public boolean idle(Endpoint endpoint) {
    return queueOf(endpoint).size() == 0;
  }

  /** Writes what is undelivered to the operator's state. */
  public void snapshot() throws Exception {
    awaitDelivery(CHECKPOINT_WAIT, CHECKPOINT_WAIT);
    List<Undelivered> entries = new ArrayList<>();
    queues.forEach(
        (name, queue) ->
            queue.undelivered().forEach(message -> entries.add(new Undelivered(name, message))));
    state.update(entries);
  }

  /** At the end of the input: gives the endpoints that are answering time to take the rest. */
  public void drain() throws InterruptedException {
    awaitDelivery(DRAIN_WAIT, DRAIN_PATIENCE);
  }

  @Override
  public void close() {
    queues.values().forEach(DeliveryQueue::close);
  }

  private void awaitDelivery(Duration atMost, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + atMost.toNanos();
    for (DeliveryQueue queue : queues.values()) {
      queue.awaitDelivery(deadline, patience);
    }
  }

  private DeliveryQueue queueOf(Endpoint endpoint) {
    return requireNonNull(queues.get(endpoint.name()), endpoint.name());
  }
}
