package dev.bergwatch.connectors.kafka;

import dev.bergwatch.connectors.storage.Failures;
import java.io.IOException;
import java.util.Collection;
import java.util.function.Supplier;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.jspecify.annotations.Nullable;

/**
 * Flink's Kafka committer, with other consequences when a commit fails. The source reports what may
 * have been lost whenever it restores a checkpoint older than the transaction timeout, so:
 *
 * <ul>
 *   <li>A transaction of this run that the broker has aborted fails the job, which brings on such a
 *       restore. Flink would log the loss and carry on.
 *   <li>A restored transaction that the broker has forgotten, after seven days, is given up. Flink
 *       would fail every attempt to restore.
 * </ul>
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
    committer.commit(requests.stream().<CommitRequest<KafkaCommittable>>map(Request::new).toList());
  }

  @Override
  public void close() throws Exception {
    if (committer != null) {
      committer.close();
    }
  }

  private record Request(CommitRequest<KafkaCommittable> request)
      implements CommitRequest<KafkaCommittable> {

    @Override
    public void signalFailedWithUnknownReason(Throwable failure) {
      if (Failures.chain(failure).stream().anyMatch(InvalidPidMappingException.class::isInstance)) {
        signalFailedWithKnownReason(failure);
      } else {
        request.signalFailedWithUnknownReason(failure);
      }
    }

    @Override
    public void signalFailedWithKnownReason(Throwable failure) {
      boolean restored = getCommittable().getProducer().isEmpty();
      if (restored) {
        request.signalFailedWithKnownReason(failure);
      } else {
        request.signalFailedWithUnknownReason(failure);
      }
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
