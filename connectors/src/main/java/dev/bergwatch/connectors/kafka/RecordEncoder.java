package dev.bergwatch.connectors.kafka;

import java.nio.charset.StandardCharsets;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a topic's records. None is too large: that would fail again after every restart. */
record RecordEncoder<T>(String topic, RecordFormat<T> format, long maxRecordBytes)
    implements KafkaRecordSerializationSchema<T> {

  private static final Logger LOG = LoggerFactory.getLogger(RecordEncoder.class);

  /** Room for our headers and for the framing of a record and its batch. */
  private static final int OVERHEAD_BYTES = 512;

  @Override
  public ProducerRecord<byte[], byte[]> serialize(
      T element, @Nullable KafkaSinkContext context, @Nullable Long timestamp) {
    byte[] key = format.key().apply(element).getBytes(StandardCharsets.UTF_8);
    byte[] value = format.json().apply(element);
    long room = maxRecordBytes - OVERHEAD_BYTES - key.length;
    if (value.length > room) {
      LOG.warn(
          "An event of {} has {} bytes and {} takes {}, so it goes out reduced",
          format.key().apply(element),
          value.length,
          topic,
          room);
      value = Reduction.toFit(value, room);
    }
    // No timestamp, so the producer stamps the send time: retention would delete a backfill that
    // carried its commit times.
    return new ProducerRecord<>(topic, null, null, key, value, format.headers().apply(element));
  }
}
