package dev.bergwatch.connectors.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers the requests for all sources that come over HTTP. */
final class NotificationHandler implements HttpHandler {
  static final String PATH = "/v1/notifications/";

  private static final String BEARER = "Bearer ";
  private static final String TOKEN_PARAMETER = "token=";

  private final @Nullable String token;
  private final Map<String, Inbox> inboxByPath = new HashMap<>();

  NotificationHandler(@Nullable String token, Map<String, Inbox> inboxes) {
    this.token = token;
    inboxes.forEach((name, inbox) -> inboxByPath.put(PATH + name, inbox));
  }

  /** Resolved for each request, so that a token in a file can be changed while the job runs. */
  static String resolve(String token) {
    String resolved = Secrets.resolve(token).strip();
    if (resolved.isEmpty()) {
      throw new SetupException("http.token is empty", "Put the token in its file or variable");
    }
    return resolved;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Inbox inbox = inboxByPath.get(exchange.getRequestURI().getPath());
      // The token comes first, so that the sources' names are not told to strangers.
      if (!admit(exchange, inbox)) {
        return;
      }
      if (inbox == null) {
        refuse(exchange, 404, "no such source; post to " + PATH + "NAME");
      } else if (exchange.getRequestMethod().equals("POST")) {
        post(exchange, inbox);
      } else if (isHead(exchange)) {
        // MinIO probes a webhook so.
        exchange.sendResponseHeaders(200, -1);
      } else {
        exchange.getResponseHeaders().set("Allow", "POST, HEAD");
        refuse(exchange, 405, "use POST");
      }
    }
  }

  private boolean admit(HttpExchange exchange, @Nullable Inbox inbox) throws IOException {
    try {
      if (token == null || bears(exchange, resolve(token))) {
        return true;
      }
    } catch (SetupException e) {
      if (inbox != null) {
        inbox.failed(e);
      }
      refuse(exchange, 503, "the server cannot read its token");
      return false;
    }
    if (inbox != null) {
      inbox.refused();
    }
    exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
    refuse(exchange, 401, "send http.token as Authorization: Bearer, or as the parameter token");
    return false;
  }

  private static boolean bears(HttpExchange exchange, String expected) {
    Stream<String> inHeader =
        Stream.ofNullable(exchange.getRequestHeaders().getFirst("Authorization"))
            .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
            .map(value -> value.substring(BEARER.length()).strip());
    Stream<String> inQuery =
        Stream.ofNullable(exchange.getRequestURI().getRawQuery())
            .flatMap(query -> Stream.of(query.split("&", -1)))
            .filter(parameter -> parameter.startsWith(TOKEN_PARAMETER))
            .limit(1)
            .map(parameter -> Fields.percentDecoded(parameter.substring(TOKEN_PARAMETER.length())));
    // The time that isEqual takes depends only on the length of its first argument.
    return Stream.concat(inHeader, inQuery)
        .anyMatch(given -> MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8)));
  }

  private static void post(HttpExchange exchange, Inbox inbox) throws IOException {
    InputStream body = exchange.getRequestBody();
    Message message =
        new Message(body.readNBytes(Message.MAX_BYTES + 1), exchange.getRequestHeaders()::getFirst);
    // A sender that is cut off while it writes never reads the answer. The deadline bounds this.
    body.transferTo(OutputStream.nullOutputStream());
    inbox.works();
    String fault = inbox.accept(message);
    if (fault == null) {
      exchange.sendResponseHeaders(202, -1);
    } else {
      refuse(exchange, message.isTooLarge() ? 413 : 400, fault);
    }
  }

  private static void refuse(HttpExchange exchange, int status, String cause) throws IOException {
    if (isHead(exchange)) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    byte[] body = EventJson.bytes(Map.of("error", cause));
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  private static boolean isHead(HttpExchange exchange) {
    return exchange.getRequestMethod().equals("HEAD");
  }
}
