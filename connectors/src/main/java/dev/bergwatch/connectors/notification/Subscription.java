package dev.bergwatch.connectors.notification;

import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.concurrent.Threads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A thread that keeps receiving from one topic or queue, whatever fails. */
final class Subscription {
  private static final Backoff BACKOFF = new Backoff(250, 30_000);

  /**
   * Long enough to close a client, which must happen before Flink closes the job's class loader.
   */
  private static final long MAX_STOP_MS = 2000;

  private final Supplier<Receiver> connect;
  private final Inbox inbox;
  private final Thread thread;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile @Nullable Receiver current;

  Subscription(String name, Supplier<Receiver> connect, Inbox inbox) {
    this.connect = connect;
    this.inbox = inbox;
    this.thread = Threads.named("notifications-" + name).newThread(this::run);
  }

  void start() {
    thread.start();
  }

  void stop() {
    stopped.countDown();
    Receiver receiver = current;
    if (receiver != null) {
      receiver.abort();
    }
  }

  void awaitEnd() {
    try {
      thread.join(MAX_STOP_MS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    int failures = 0;
    do {
      try (Receiver receiver = connect.get()) {
        current = receiver;
        while (stopped.getCount() > 0) {
          receiver.receive(inbox);
          inbox.works();
          failures = 0;
        }
      } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
        // A Kafka client runs out of memory when it takes a TLS greeting for a length.
        if (stopped.getCount() > 0) {
          inbox.failed(e);
        }
      }
      current = null;
    } while (!stopsWithin(BACKOFF.delayMs(++failures)));
  }

  private boolean stopsWithin(long waitMs) {
    try {
      return stopped.await(waitMs, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      return true;
    }
  }
}
