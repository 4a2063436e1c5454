package dev.bergwatch.connectors.notification;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.notification.NotificationSettings.Listener;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The port, and the threads that serve it. */
final class HttpListener implements AutoCloseable {
  static final int MAX_THREADS = 32;

  /** From a request's first byte to its answer. */
  static final Duration DEADLINE = Duration.ofSeconds(5);

  /** The server closes the connection of a request that finds no room. */
  private static final int MAX_WAITING = 512;

  /** What a request still gets that has spent its time in the queue. */
  private static final long GRACE_NANOS = Duration.ofMillis(200).toNanos();

  private final HttpServer server;
  private final Duration deadline;
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          MAX_THREADS,
          MAX_THREADS,
          1,
          TimeUnit.MINUTES,
          new ArrayBlockingQueue<>(MAX_WAITING),
          Threads.named("notifications-http"));
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Threads.named("notifications-deadline"));

  HttpListener(Listener settings, HttpHandler handler, Duration deadline) {
    this.deadline = deadline;
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(Secrets.resolve(settings.bind()), settings.port()),
              MAX_WAITING);
    } catch (IOException e) {
      throw new SetupException(
          "Cannot listen for notifications on " + settings + ": " + Failures.describe(e),
          "Stop what holds the port, or change http.port or http.bind",
          e);
    }
    workers.allowCoreThreadTimeOut(true);
    timer.setRemoveOnCancelPolicy(true);
    server.createContext("/", handler);
    server.setExecutor(this::serve);
    server.start();
  }

  /** The port is free when this returns. */
  @Override
  public void close() {
    // If interrupted, the server would not wait for the thread that lets go of the port.
    boolean interrupted = Thread.interrupted();
    server.stop(0);
    workers.shutdownNow();
    timer.shutdownNow();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * The JDK's own time limits are properties of the whole JVM, which is Flink's. But its workers
   * read from a channel, headers too, and an interrupt closes that.
   */
  private void serve(Runnable exchange) {
    long dueNanos = System.nanoTime() + deadline.toNanos();
    workers.execute(
        () -> {
          long leftNanos = Math.max(GRACE_NANOS, dueNanos - System.nanoTime());
          FutureTask<Boolean> request = new FutureTask<>(exchange, true);
          Future<?> alarm =
              timer.schedule(() -> request.cancel(true), leftNanos, TimeUnit.NANOSECONDS);
          request.run();
          alarm.cancel(false);
        });
  }
}
