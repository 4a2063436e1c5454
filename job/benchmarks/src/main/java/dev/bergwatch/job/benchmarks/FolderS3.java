package dev.bergwatch.job.benchmarks;

import com.sun.net.httpserver.HttpExchange;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.model.value.TextBuffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** As much of S3 as reading whole objects needs, with a delay before each answer. */
final class FolderS3 implements AutoCloseable {
  private final AtomicLong requests = new AtomicLong();
  private final Path bucket;
  private final Loopback server;

  FolderS3(Path bucket, Duration delay) throws IOException {
    this.bucket = bucket;
    Executor later =
        CompletableFuture.delayedExecutor(
            delay.toMillis(), TimeUnit.MILLISECONDS, Threads.pool("s3", 8));
    this.server =
        new Loopback(
            exchange -> {
              requests.incrementAndGet();
              later.execute(() -> serve(exchange));
            });
  }

  ProcessBuilder reachedBy(ProcessBuilder process) {
    process.environment().put("AWS_ENDPOINT_URL", server.uri());
    return process;
  }

  long requests() {
    return requests.get();
  }

  private void serve(HttpExchange exchange) {
    Path file =
        bucket.resolve(exchange.getRequestURI().getPath().replaceFirst("^/lake/", "")).normalize();
    String range = Objects.toString(exchange.getRequestHeaders().getFirst("Range"), "bytes=0-");
    if (!exchange.getRequestMethod().equals("GET") || !range.equals("bytes=0-")) {
      Loopback.answer(exchange, 501, new byte[0]);
    } else if (!file.startsWith(bucket) || !Files.isRegularFile(file)) {
      Loopback.answer(exchange, 404, TextBuffer.utf8("<Error><Code>NoSuchKey</Code></Error>"));
    } else {
      try {
        Loopback.answer(exchange, 200, Files.readAllBytes(file));
      } catch (IOException e) {
        Loopback.answer(exchange, 500, new byte[0]);
      }
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
