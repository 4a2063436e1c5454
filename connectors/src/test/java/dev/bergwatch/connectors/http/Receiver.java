package dev.bergwatch.connectors.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP server on 127.0.0.1 that keeps what is posted to it, and can refuse or hang. */
public final class Receiver implements AutoCloseable {
  private static final int HANG = -1;

  private final HttpServer server;
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<Integer> next = new ConcurrentLinkedQueue<>();
  private final Queue<HttpExchange> unanswered = new ConcurrentLinkedQueue<>();
  private volatile int status = 200;

  /** A request, and the status that it was given. */
  public record Request(String path, Headers headers, String body, int status) {}

  public Receiver() {
    try {
      server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.start();
  }

  public String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  /** Also hangs up on the requests that were left unanswered. */
  public void answer(int always) {
    status = always;
    unanswered.forEach(HttpExchange::close);
    unanswered.clear();
  }

  public void answerNext(Integer... statuses) {
    next.addAll(List.of(statuses));
  }

  /** Takes requests and never answers them. */
  public void hang() {
    status = HANG;
  }

  public List<Request> requests() {
    return List.copyOf(requests);
  }

  /** The bodies that were posted to the path and accepted. */
  public List<String> accepted(String path) {
    return requests.stream()
        .filter(request -> request.path().equals(path) && request.status() == 200)
        .map(Request::body)
        .toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    int answer = Objects.requireNonNullElse(next.poll(), status);
    String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
    requests.add(
        new Request(
            exchange.getRequestURI().getPath(), exchange.getRequestHeaders(), body, answer));
    if (answer == HANG) {
      unanswered.add(exchange);
    } else {
      exchange.getResponseHeaders().add("Location", url("/elsewhere"));
      exchange.sendResponseHeaders(answer, -1);
      exchange.close();
    }
  }
}
