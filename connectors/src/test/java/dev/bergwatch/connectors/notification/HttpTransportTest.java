package dev.bergwatch.connectors.notification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Listener;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.model.policy.Masking;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpTransportTest {
  private static final String BODY = "{\"table\": \"db.t\"}";
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Source HOOK = Source.overHttp("hook", Received.lake("rest"), Format.PLAIN);

  private final Received received = new Received();
  private final int port = Ports.free();

  @Test
  void answersEachRequestWithItsStatusAndCause() throws Exception {
    try (Notifications running = start(null)) {
      assertThat(send("POST", "hook", BODY)).isEqualTo("202 ");
      assertThat(send("POST", "hook", "hush"))
          .isEqualTo("400 {\"error\":\"the body is not JSON\"}");
      assertThat(send("POST", "hook", " ".repeat(Message.MAX_BYTES - BODY.length()) + BODY))
          .startsWith("202");
      assertThat(send("POST", "hook", " ".repeat(3 << 20) + BODY))
          .startsWith("413")
          .contains("1 MiB");
      assertThat(
              send("POST", "hook", "{\"Type\": \"SubscriptionConfirmation\", \"TopicArn\": \"t\"}"))
          .startsWith("202");
      assertThat(send("POST", "hooks", BODY)).startsWith("404");
      assertThat(send("GET", "hook", "")).startsWith("405");
      assertThat(send("HEAD", "hook", "")).startsWith("200");
      assertThat(running.positions()).isEmpty();
    }
    assertThat(received.tables()).containsExactly("db.t", "db.t");
    assertThat(
            Stream.of("Received", "Malformed", "Ignored")
                .map(name -> received.count("notifications" + name)))
        .containsExactly(5L, 2L, 1L);
  }

  @Test
  void needsTheTokenAsItIsNow(@TempDir Path folder) throws Exception {
    Path token = Files.writeString(folder.resolve("token"), "first+token\n");
    try (Notifications running = start("${file:" + token + "}")) {
      assertThat(send("POST", "hook", BODY)).startsWith("401");
      assertThat(send("POST", "unknown", BODY)).startsWith("401");
      assertThat(send("POST", "hook", BODY, "Authorization", "Bearer first")).startsWith("401");
      assertThat(send("POST", "hook", BODY, "Authorization", "bearer first+token"))
          .startsWith("202");
      assertThat(send("POST", "hook?a=b&token=first%2Btoken", BODY)).startsWith("202");
      assertThat(
              send("POST", "hook?token=first+token", BODY, "Authorization", "Bearer googles-own"))
          .startsWith("202");
      Files.writeString(token, "second-token");
      assertThat(send("POST", "hook?token=first+token", BODY)).startsWith("401");
      assertThat(send("POST", "hook?token=second-token", BODY)).startsWith("202");
      Files.writeString(token, "");
      assertThat(send("POST", "hook?token=", BODY)).startsWith("503");
    }
    assertThat(received.hints).hasSize(4);
    assertThat(received.count("notificationFailures")).isEqualTo(4);
  }

  @Test
  void decodesCloudEventsHeaders() throws Exception {
    String id = UUID.randomUUID().toString();
    try (Notifications running = start(null)) {
      send(
          "POST",
          "keeper",
          "{}",
          "Ce-Type",
          "updateTable",
          "ce-tabular-id",
          id,
          "ce-namespace",
          "a%1Fb",
          "ce-name",
          "c+%C3%A9");
    }
    assertThat(received.hints)
        .containsExactly(
            new Hint("lake", TableName.parse("lake", "a.b.c+é"), id, null, false, null));
  }

  @Test
  void aTakenPortIsExplainedAndAClosedOneIsFreeAtOnce() throws Exception {
    for (int restart = 0; restart < 5; restart++) {
      try (Notifications running = start(null);
          Socket idle = new Socket(Listener.LOOPBACK, port)) {
        assertThatThrownBy(() -> start(null))
            .isInstanceOfSatisfying(
                SetupException.class, e -> assertThat(e.fix()).contains("http.port"))
            .hasMessageContaining("127.0.0.1:" + port);
        Thread.currentThread().interrupt();
      }
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void stalledClientsAreCutOffAndTheNextIsServed() throws Exception {
    Inbox inbox =
        new Inbox(HOOK, Masking.DEFAULT, Inbox.Counters.in(received), received.hints::add);
    HttpHandler handler = new NotificationHandler(null, Map.of("hook", inbox));
    // Loads the classes, which could take longer than the deadline below.
    inbox.accept(Message.of(BODY));
    List<Socket> stalled = new ArrayList<>();
    try (HttpListener listener =
        new HttpListener(
            new Listener(Listener.LOOPBACK, port, null), handler, Duration.ofMillis(500))) {
      for (int i = 0; i < HttpListener.MAX_THREADS + 4; i++) {
        Socket socket = new Socket(Listener.LOOPBACK, port);
        stalled.add(socket);
        String start = "POST /v1/notifications/hook HTTP/1.1\r\nContent-Length: 9\r\n";
        socket.getOutputStream().write((i % 2 == 0 ? start : start + "\r\n{").getBytes(UTF_8));
      }
      for (Socket socket : stalled) {
        try (socket) {
          assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
      }
      assertThat(send("POST", "hook", BODY)).startsWith("202");
    }
  }

  private Notifications start(String token) {
    List<Source> sources =
        List.of(HOOK, Source.overHttp("keeper", Received.lake("rest"), Format.LAKEKEEPER));
    return received.start(
        new NotificationSettings(
            new Listener(Listener.LOOPBACK, port, token), sources, null, Masking.DEFAULT),
        Map.of());
  }

  private String send(String method, String source, String body, String... headers)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + port + "/v1/notifications/" + source))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    HttpResponse<String> response =
        CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body();
  }
}
