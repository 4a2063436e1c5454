package dev.bergwatch.connectors.http;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/** Totals over all of an operator's endpoints, so that the number of series is fixed. */
record DeliveryCounters(Counter delivered, Counter failures, Counter dropped) {
  DeliveryCounters() {
    this(
        new ThreadSafeSimpleCounter(),
        new ThreadSafeSimpleCounter(),
        new ThreadSafeSimpleCounter());
  }

  void register(MetricGroup metrics, String prefix) {
    metrics.counter(prefix + "Delivered", delivered);
    metrics.counter(prefix + "Failures", failures);
    metrics.counter(prefix + "Dropped", dropped);
  }
}
