package dev.bergwatch.connectors.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.common.KafkaException;

/**
 * Flink's {@link KafkaSink} for one topic, with the same operators and the same state.
 *
 * <p>It adds what has to happen where the writer runs: the topic is created if it is missing, and
 * its size limit is read. Doing that there, and not as the job is submitted, lets a cluster wait
 * out a broker's absence like any other failure.
 */
final class TopicSink<T>
    implements TwoPhaseCommittingStatefulSink<T, KafkaWriterState, KafkaCommittable>,
        SupportsPostCommitTopology<KafkaCommittable> {

  private static final long serialVersionUID = 1L;
  private static final Duration BROKER_WAIT = Duration.ofMinutes(1);

  private final KafkaSettings settings;
  private final Topic topic;
  private final String name;
  private final RecordFormat<T> format;

  /** The name tells this sink's transactions from those of the job's other sinks. */
  TopicSink(KafkaSettings settings, Topic topic, String name, RecordFormat<T> format) {
    this.settings = settings;
    this.topic = topic;
    this.name = name;
    this.format = format;
  }

  @Override
  public PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> createWriter(
      WriterInitContext context) {
    return restoreWriter(context, List.of());
  }

  @Override
  public PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> restoreWriter(
      WriterInitContext context, Collection<KafkaWriterState> state) {
    long maxRecordBytes = ProducerTuning.maxRecordBytes(settings);
    try (KafkaCluster cluster = KafkaCluster.connect(settings, BROKER_WAIT)) {
      cluster.ensureTopics(List.of(topic));
      maxRecordBytes =
          Math.min(maxRecordBytes, cluster.maxMessageBytes(topic).orElse(Integer.MAX_VALUE));
    }
    try {
      return kafkaSink(settings.delivery(), maxRecordBytes).restoreWriter(context, state);
    } catch (KafkaException e) {
      throw KafkaProblems.explain("write to " + settings.topics().nameOf(topic), e);
    }
  }

  /** Transactional in either mode: the restored checkpoint may be of an exactly-once run. */
  @Override
  public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
    return new TransactionCommitter(
        () -> kafkaSink(Delivery.EXACTLY_ONCE).createCommitter(context));
  }

  @Override
  public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
    return kafkaSink(settings.delivery()).getCommittableSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
    return kafkaSink(settings.delivery()).getWriterStateSerializer();
  }

  @Override
  public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committed) {
    kafkaSink(settings.delivery()).addPostCommitTopology(committed);
  }

  private KafkaSink<T> kafkaSink(Delivery delivery) {
    return kafkaSink(delivery, ProducerTuning.maxRecordBytes(settings));
  }

  private KafkaSink<T> kafkaSink(Delivery delivery, long maxRecordBytes) {
    return KafkaSink.<T>builder()
        .setKafkaProducerConfig(ProducerTuning.propertiesFor(settings, topic, maxRecordBytes))
        .setRecordSerializer(
            new RecordEncoder<>(settings.topics().nameOf(topic), format, maxRecordBytes))
        .setDeliveryGuarantee(
            switch (delivery) {
              case AT_LEAST_ONCE -> DeliveryGuarantee.AT_LEAST_ONCE;
              case EXACTLY_ONCE -> DeliveryGuarantee.EXACTLY_ONCE;
            })
        .setTransactionalIdPrefix(settings.transactionalIdPrefix() + "-" + name)
        .build();
  }
}
