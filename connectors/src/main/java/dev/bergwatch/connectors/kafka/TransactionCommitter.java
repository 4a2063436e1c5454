package dev.bergwatch.connectors.kafka;

import java.io.IOException;
import java.util.Collection;
import java.util.function.Supplier;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.jspecify.annotations.Nullable;

/**
 * Flink's Kafka committer, except that a transaction which the broker has forgotten is given up.
 *
 * <p>A restore commits its checkpoint's transactions again. Brokers forget them after seven days,
 * and Flink would then fail every attempt to restore. The source reports what may have been lost,
 * as it does for any checkpoint older than the transaction timeout.
 */
final class TransactionCommitter implements Committer<KafkaCommittable> {
  private final Supplier<Committer<KafkaCommittable>> factory;
  private @Nullable Committer<KafkaCommittable> committer;

  /** The committer is made on first use: at-least-once runs hardly ever need it. */
  TransactionCommitter(Supplier<Committer<KafkaCommittable>> factory) {
    this.factory = factory;
  }

  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    if (requests.isEmpty()) {
      return;
    }
    if (committer == null) {
      committer = factory.get();
    }
    committer.commit(
        requests.stream().<CommitRequest<KafkaCommittable>>map(Forgiving::new).toList());
  }

  @Override
  public void close() throws Exception {
    if (committer != null) {
      committer.close();
    }
  }

  private record Forgiving(CommitRequest<KafkaCommittable> request)
      implements CommitRequest<KafkaCommittable> {

    @Override
    public void signalFailedWithUnknownReason(Throwable failure) {
      if (failure instanceof InvalidPidMappingException
          || failure.getCause() instanceof InvalidPidMappingException) {
        request.signalFailedWithKnownReason(failure);
      } else {
        request.signalFailedWithUnknownReason(failure);
      }
    }

    @Override
    public void signalFailedWithKnownReason(Throwable failure) {
      request.signalFailedWithKnownReason(failure);
    }

    @Override
    public KafkaCommittable getCommittable() {
      return request.getCommittable();
    }

    @Override
    public int getNumberOfRetries() {
      return request.getNumberOfRetries();
    }

    @Override
    public void retryLater() {
      request.retryLater();
    }

    @Override
    public void updateAndRetryLater(KafkaCommittable committable) {
      request.updateAndRetryLater(committable);
    }

    @Override
    public void signalAlreadyCommitted() {
      request.signalAlreadyCommitted();
    }
  }
}
