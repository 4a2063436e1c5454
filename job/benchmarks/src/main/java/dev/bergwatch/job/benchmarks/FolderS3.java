package dev.bergwatch.job.benchmarks;

import com.sun.net.httpserver.HttpExchange;
import dev.bergwatch.connectors.concurrent.Threads;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** As much of S3 as reading whole objects needs, with a delay before each answer. */
final class FolderS3 implements AutoCloseable {
  /** Gives the text at a location that has no file, or null if there is no such object. */
  interface Renderer {
    @Nullable String render(String location);
  }

  private final Requests reads = new Requests();
  private final Renderer renderer;
  private final Path bucket;
  private final Loopback server;

  FolderS3(Path bucket, Duration delay) throws IOException {
    this(bucket, delay, location -> null);
  }

  FolderS3(Path bucket, Duration delay, Renderer renderer) throws IOException {
    this.bucket = bucket;
    this.renderer = renderer;
    Executor later =
        CompletableFuture.delayedExecutor(
            delay.toMillis(), TimeUnit.MILLISECONDS, Threads.pool("s3", 8));
    this.server =
        new Loopback(
            exchange -> {
              reads.addFor(location(exchange));
              later.execute(() -> serve(exchange));
            });
  }

  ProcessBuilder reachedBy(ProcessBuilder process) {
    process.environment().put("AWS_ENDPOINT_URL", server.uri());
    return process;
  }

  Requests reads() {
    return reads;
  }

  private static String location(HttpExchange exchange) {
    return "s3:/" + exchange.getRequestURI().getPath();
  }

  private void serve(HttpExchange exchange) {
    Path file =
        bucket.resolve(exchange.getRequestURI().getPath().replaceFirst("^/lake/", "")).normalize();
    String range = Objects.toString(exchange.getRequestHeaders().getFirst("Range"), "bytes=0-");
    if (!exchange.getRequestMethod().equals("GET") || !range.equals("bytes=0-")) {
      Loopback.answer(exchange, 501, new byte[0]);
    } else if (!file.startsWith(bucket) || !Files.isRegularFile(file)) {
      String text = renderer.render(location(exchange));
      Loopback.answer(
          exchange,
          text == null ? 404 : 200,
          Objects.toString(text, "<Error><Code>NoSuchKey</Code></Error>")
              .getBytes(StandardCharsets.UTF_8));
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
