package dev.bergwatch.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.analysis.settings.ConfigException;
import dev.bergwatch.console.TestConsole;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "localhost:1234, 200",
    "127.0.0.1, 200",
    "'[::1]:80', 200",
    "LAKE.example.com, 200",
    "inner, 200",
    "evil.example.com, 403",
    "127.0.0.1.evil.example.com, 403",
    "10.0.0.1, 403"
  })
  void onlyItsOwnHostNamesAreAnswered(String host, int status) throws IOException {
    try (TestConsole console =
            new TestConsole(folder, "url: https://lake.example.com/\nhosts: [inner]");
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), console.port())) {
      socket
          .getOutputStream()
          .write(
              "GET /api/v1/tables HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n"
                  .formatted(host)
                  .getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + status);
    }
  }

  @Test
  void aTokenGuardsEveryPathAndCanBeRotated() throws IOException {
    Path secret = Files.writeString(folder.resolve("token"), "first-token\n");
    try (TestConsole console = new TestConsole(folder, "token: ${file:" + secret + "}")) {
      String basic =
          "Basic " + Base64.getEncoder().encodeToString("any:first-token".getBytes(UTF_8));
      for (String path : List.of("/", "/changes.csv", "/api/v1/tables", "/api/v1/openapi.json")) {
        assertThat(console.get(path).statusCode()).isEqualTo(401);
        assertThat(console.get(path, "Authorization", "Bearer first").statusCode()).isEqualTo(401);
        assertThat(console.get(path, "Authorization", "Basic !").statusCode()).isEqualTo(401);
        assertThat(console.get(path, "Authorization", "Bearer first-token").statusCode())
            .isEqualTo(200);
        assertThat(console.get(path, "Authorization", basic).statusCode()).isEqualTo(200);
      }
      assertThat(console.get("/").headers().firstValue("WWW-Authenticate"))
          .get()
          .asString()
          .startsWith("Basic");

      Files.writeString(secret, "second-token");
      assertThat(console.get("/", "Authorization", basic).statusCode()).isEqualTo(401);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.0/8, ann, 200",
    "127.0.0.1, ann, 200",
    "127.0.0.1, '', 403",
    "10.0.0.0/8, ann, 403"
  })
  void aProxysHeaderCountsOnlyFromItsAddresses(String addresses, String user, int status) {
    try (TestConsole console =
        new TestConsole(folder, "proxy-header: X-User\nproxy-addresses: " + addresses)) {
      assertThat(console.get("/", "X-User", user).statusCode()).isEqualTo(status);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'bind: 0.0.0.0', Add console.token",
    "'proxy-header: X-User', go together",
    "'proxy-addresses: 10.0.0.1/8', expected",
    "'url: https://example.com/console', without a path",
    "'database: jdbc:mysql://db', jdbc:postgresql"
  })
  void unsafeOrUnusableSettingsAreRefused(String yaml, String advice) {
    assertThatThrownBy(() -> TestConsole.settings(yaml))
        .isInstanceOfSatisfying(
            ConfigException.class, e -> assertThat(String.join(" ", e.lines())).contains(advice));
  }

  @Test
  void nothingButReadingIsOffered() {
    try (TestConsole console = new TestConsole(folder)) {
      assertThat(
              console
                  .send(console.request("/tables").POST(HttpRequest.BodyPublishers.noBody()))
                  .statusCode())
          .isEqualTo(405);
    }
  }
}
