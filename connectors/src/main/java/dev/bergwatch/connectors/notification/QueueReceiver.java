package dev.bergwatch.connectors.notification;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** Long-polls an SQS queue, and deletes each message once its hints are handed over. */
final class QueueReceiver implements Receiver {
  // Both are the most that SQS allows.
  private static final int LONG_POLL_SECONDS = 20;
  private static final int MAX_MESSAGES = 10;

  private static final Duration READ_WAIT = Duration.ofSeconds(LONG_POLL_SECONDS + 10);

  private final String url;
  private final SqsClient client;

  QueueReceiver(String queue, ConfiguredCatalog catalog) {
    url = Secrets.resolve(queue).strip();
    try {
      client = SqsClients.open(Endpoint.parse(url), catalog, READ_WAIT);
    } catch (RuntimeException e) {
      throw explain("open", e);
    }
  }

  /** Takes no message, and hides none from the job. */
  void check() {
    try {
      client.getQueueAttributes(
          request -> request.queueUrl(url).attributeNames(QueueAttributeName.QUEUE_ARN));
    } catch (RuntimeException e) {
      throw explain("reach", e);
    }
  }

  @Override
  public void receive(Inbox inbox) {
    try {
      List<DeleteMessageBatchRequestEntry> handed = new ArrayList<>();
      client
          .receiveMessage(
              request ->
                  request
                      .queueUrl(url)
                      .waitTimeSeconds(LONG_POLL_SECONDS)
                      .maxNumberOfMessages(MAX_MESSAGES))
          .messages()
          .forEach(
              message -> {
                // A malformed one is deleted too, or it would come back until it expires.
                inbox.accept(Message.of(message.body()));
                handed.add(
                    DeleteMessageBatchRequestEntry.builder()
                        .id("m" + handed.size())
                        .receiptHandle(message.receiptHandle())
                        .build());
              });
      if (!handed.isEmpty()) {
        delete(handed);
      }
    } catch (RuntimeException e) {
      throw explain("read", e);
    }
  }

  @Override
  public void abort() {
    client.close();
  }

  @Override
  public void close() {
    client.close();
  }

  private void delete(List<DeleteMessageBatchRequestEntry> entries) {
    List<BatchResultErrorEntry> failed =
        client.deleteMessageBatch(request -> request.queueUrl(url).entries(entries)).failed();
    if (!failed.isEmpty()) {
      throw new IllegalStateException("a message was not deleted: " + failed.get(0).code());
    }
  }

  /** The failure is not kept, since only its description is scrubbed of secrets. */
  private static SetupException explain(String action, RuntimeException failure) {
    return new SetupException(
        "Cannot "
            + action
            + " the SQS queue: "
            + Failures.describe(failure).replaceFirst("\\.$", ""),
        "Check the source's sqs URL, and grant sqs:ReceiveMessage, sqs:DeleteMessage and sqs:GetQueueAttributes");
  }
}
