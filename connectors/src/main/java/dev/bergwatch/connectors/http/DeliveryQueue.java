package dev.bergwatch.connectors.http;

import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.Failures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One endpoint's queue, and the thread that works through it in order. Adding never blocks: when
 * the queue is full, its oldest messages are dropped.
 */
final class DeliveryQueue implements AutoCloseable {
  static final int MAX_MESSAGES = 10_000;
  static final long MAX_BYTES = 16 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(DeliveryQueue.class);
  private static final Backoff RETRY = new Backoff(500, 60_000);

  private final Endpoint endpoint;
  private final UnaryOperator<byte[]> body;
  private final DeliveryCounters counters;
  private final Thread thread;

  // Guarded by this.
  private final Deque<byte[]> waiting = new ArrayDeque<>();
  private byte @Nullable [] current;
  private long waitingBytes;
  private long overflows;
  private long attemptStartedNanos;
  private boolean failing;
  private boolean closed;

  /** The function makes a request's body from a message anew for each attempt. */
  DeliveryQueue(Endpoint endpoint, UnaryOperator<byte[]> body, DeliveryCounters counters) {
    this.endpoint = endpoint;
    this.body = body;
    this.counters = counters;
    this.thread = Threads.named("http").newThread(this::work);
    thread.start();
  }

  synchronized void add(byte[] message) {
    if (size() == 0) {
      attemptStartedNanos = System.nanoTime();
    }
    waiting.add(message);
    waitingBytes += message.length;
    while (waiting.size() > MAX_MESSAGES || waitingBytes > MAX_BYTES) {
      waitingBytes -= waiting.remove().length;
      counters.dropped().inc();
      if (Long.bitCount(++overflows) == 1) {
        LOG.warn(
            "The queue for {} is full, and has dropped {} of its oldest messages.",
            endpoint,
            overflows);
      }
    }
    notifyAll();
  }

  synchronized int size() {
    return waiting.size() + (current == null ? 0 : 1);
  }

  /** Everything not yet accepted by the endpoint, oldest first. */
  synchronized List<byte[]> undelivered() {
    return Stream.concat(Stream.ofNullable(current), waiting.stream()).toList();
  }

  /**
   * Waits for the queue to empty, but no longer than the deadline, and not at all for an endpoint
   * that is failing or has been silent for longer than the patience.
   */
  synchronized void awaitDelivery(long deadlineNanos, Duration patience)
      throws InterruptedException {
    while (size() > 0 && !failing) {
      long now = System.nanoTime();
      long left = Math.min(deadlineNanos - now, attemptStartedNanos + patience.toNanos() - now);
      if (left <= 0) {
        return;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    thread.interrupt();
  }

  private void work() {
    Poster poster = new Poster(endpoint);
    try {
      while (true) {
        byte[] message = next();
        try {
          deliver(poster, message);
        } catch (RuntimeException e) {
          drop(Failures.describe(e));
        }
        finished();
        pause(endpoint.spacing().toMillis());
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void deliver(Poster poster, byte[] message) throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      Poster.Answer answer = poster.post(body.apply(message));
      if (answer.accepted()) {
        counters.delivered().inc();
        setFailing(false);
        return;
      }
      counters.failures().inc();
      if (!setFailing(answer.retriable()) && answer.retriable()) {
        LOG.warn("Cannot deliver to {}: {}.", endpoint, answer.words());
      }
      if (!answer.retriable() || attempt >= endpoint.attempts()) {
        drop(answer.words());
        return;
      }
      pause(
          Math.max(
              RETRY.delayMs(attempt), Math.min(RETRY.maxMs(), answer.retryAfter().toMillis())));
    }
  }

  private void drop(String cause) {
    counters.dropped().inc();
    LOG.warn(
        "Gave up on a message for {}: {}. Check the endpoint and its settings.", endpoint, cause);
  }

  private synchronized byte[] next() throws InterruptedException {
    while (waiting.isEmpty() && !closed) {
      wait();
    }
    if (closed) {
      throw new InterruptedException();
    }
    byte[] message = waiting.remove();
    waitingBytes -= message.length;
    current = message;
    return message;
  }

  private synchronized void finished() {
    current = null;
    attemptStartedNanos = System.nanoTime();
    notifyAll();
  }

  /** Returns whether it was failing before. */
  private synchronized boolean setFailing(boolean now) {
    boolean before = failing;
    failing = now;
    notifyAll();
    return before;
  }

  private synchronized void pause(long delayMs) throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delayMs);
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }
}
