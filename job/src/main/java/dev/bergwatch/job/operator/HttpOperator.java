package dev.bergwatch.job.operator;

import dev.bergwatch.connectors.http.DeliveryQueues;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.kafka.KeyedJson;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Posts lineage events, in order, from one task. Without an endpoint it only holds its place in
 * state.
 */
@SuppressWarnings("NullAway.Init")
public final class HttpOperator extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<KeyedJson, Void> {
  private static final long serialVersionUID = 1L;

  private final @Nullable Endpoint endpoint;
  private transient DeliveryQueues queues;

  public HttpOperator(@Nullable Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {

    queues =
        new DeliveryQueues(
            endpoint == null ? Map.of() : Map.of(endpoint, UnaryOperator.identity()),
            context.getOperatorStateStore(),
            getMetricGroup().addGroup("bergwatch"),
            "lineage");
  }

  @Override
  public void processElement(StreamRecord<KeyedJson> event) {
    if (endpoint != null) {
      queues.send(endpoint, event.getValue().json());
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {

    queues.snapshot();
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
}
