package dev.bergwatch.connectors.kafka;

import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerConfig;

/** The producer's settings: the user's, over defaults that suit these feeds. */
final class ProducerTuning {
  private static final long KIB = 1024;
  private static final long MIB = 1024 * KIB;

  /** Kafka's default for {@code max.request.size}, and just under a broker's for a message. */
  private static final long DEFAULT_MAX_REQUEST_BYTES = MIB;

  private ProducerTuning() {}

  static Properties propertiesFor(KafkaSettings settings, Topic topic, long maxRecordBytes) {
    Properties properties = settings.clientProperties();
    // File events repeat one another, so large batches compress them several times over.
    properties.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    // A broker's limit applies to a whole batch.
    long batchBytes = Math.min((topic == Topic.FILES ? 256 : 32) * KIB, maxRecordBytes);
    properties.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(batchBytes));
    // A busy lake's requests would otherwise cost the job and the broker more than their events.
    properties.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, "25");
    properties.putIfAbsent(
        ProducerConfig.BUFFER_MEMORY_CONFIG, String.valueOf(bufferBytes(settings)));
    properties.put(
        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
        String.valueOf(settings.transactionTimeout().toMillis()));
    return properties;
  }

  /** The largest record that the producer itself lets through, counted before compression. */
  static long maxRecordBytes(KafkaSettings settings) {
    return Math.min(maxRequestBytes(settings), bufferBytes(settings));
  }

  /** Every checkpoint waits for the buffer to drain: Kafka's 32 MB take 16 s at 2 MB/s. */
  private static long bufferBytes(KafkaSettings settings) {
    long ours = 2 * Math.max(MIB, maxRequestBytes(settings));
    return settings.number(ProducerConfig.BUFFER_MEMORY_CONFIG, ours);
  }

  private static long maxRequestBytes(KafkaSettings settings) {
    return settings.number(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, DEFAULT_MAX_REQUEST_BYTES);
  }
}
