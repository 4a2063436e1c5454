package dev.bergwatch.connectors.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** One queue behind SQS's JSON protocol, on loopback. A received message stays hidden. */
public final class SqsServer implements AutoCloseable {
  public final BlockingQueue<String> visible = new LinkedBlockingQueue<>();
  public final Map<String, String> inFlight = new ConcurrentHashMap<>();
  public final AtomicInteger failuresLeft = new AtomicInteger();
  public final AtomicInteger longPolls = new AtomicInteger();
  public volatile String authorization;

  private final ExecutorService threads = Threads.cached("test-sqs");
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

  public SqsServer() throws IOException {
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/111111111111/lake";
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private void handle(HttpExchange exchange) {
    try (exchange) {
      authorization = exchange.getRequestHeaders().getFirst("Authorization");
      JsonNode request = EventJson.tree(exchange.getRequestBody().readAllBytes());
      if (failuresLeft.getAndDecrement() > 0) {
        answer(exchange, 500, Map.of("__type", "com.amazonaws.sqs#InternalError"));
      } else if (!request.path("QueueUrl").asText().equals(url())) {
        answer(
            exchange,
            400,
            Map.of(
                "__type",
                "com.amazonaws.sqs#QueueDoesNotExist",
                "message",
                "The specified queue does not exist."));
      } else {
        answer(
            exchange,
            200,
            switch (exchange.getRequestHeaders().getFirst("X-Amz-Target")) {
              case "AmazonSQS.ReceiveMessage" -> receive(request);
              case "AmazonSQS.DeleteMessageBatch" -> delete(request);
              default -> Map.of("Attributes", Map.of("QueueArn", "arn"));
            });
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private Object receive(JsonNode request) throws Exception {
    longPolls.incrementAndGet();
    String body = visible.poll(request.path("WaitTimeSeconds").asInt(), TimeUnit.SECONDS);
    if (body == null) {
      return Map.of();
    }
    String handle = UUID.randomUUID().toString();
    inFlight.put(handle, body);
    String md5 =
        HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(body.getBytes(UTF_8)));
    return Map.of(
        "Messages",
        List.of(
            Map.of("MessageId", handle, "ReceiptHandle", handle, "Body", body, "MD5OfBody", md5)));
  }

  private Object delete(JsonNode request) {
    List<Object> deleted = new ArrayList<>();
    for (JsonNode entry : request.path("Entries")) {
      inFlight.remove(entry.path("ReceiptHandle").asText());
      deleted.add(Map.of("Id", entry.path("Id").asText()));
    }
    return Map.of("Successful", deleted, "Failed", List.of());
  }

  private static void answer(HttpExchange exchange, int status, Object body) throws IOException {
    byte[] bytes = EventJson.bytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/x-amz-json-1.0");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
