package dev.bergwatch.cli.servers;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Trino of one node on loopback, on a JDBC catalog in SQLite. */
final class TrinoServer implements AutoCloseable {
  /** Not bergwatch's name for it, and one that needs quotes. */
  static final String CATALOG = "my-lake";

  private static final String DRIVER = "org.sqlite.JDBC";

  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = Ports.free();
  private final Process process;

  /** The installation is conda-forge's {@code trino-server}, with its own Java. */
  TrinoServer(Path installation, Path folder, Lake lake)
      throws IOException, ClassNotFoundException {
    Path home = installation.resolve("opt/trino-server");
    Path plugin = Files.createDirectories(folder.resolve("plugin/iceberg"));
    try (Stream<Path> files = Files.list(home.resolve("plugin/iceberg"))) {
      for (Path file : files.toList()) {
        Files.createSymbolicLink(plugin.resolve(file.getFileName()), file);
      }
    }
    try (InputStream driver =
        Class.forName(DRIVER).getProtectionDomain().getCodeSource().getLocation().openStream()) {
      Files.copy(driver, plugin.resolve("sqlite.jar"));
    }
    Files.writeString(
        Files.createDirectories(folder.resolve("etc/catalog")).resolve(CATALOG + ".properties"),
        """
        connector.name=iceberg
        iceberg.catalog.type=jdbc
        iceberg.jdbc-catalog.catalog-name=%s
        iceberg.jdbc-catalog.driver-class=%s
        iceberg.jdbc-catalog.connection-url=%s
        iceberg.jdbc-catalog.default-warehouse-dir=%s
        iceberg.extended-statistics.enabled=false
        """
            .formatted(
                Lake.NAME,
                DRIVER,
                lake.properties().get("uri"),
                lake.properties().get("warehouse")));
    Files.writeString(
        folder.resolve("etc/config.properties"),
        """
        node.environment=trial
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%d
        discovery.uri=http://127.0.0.1:%d
        web-ui.enabled=false
        """
            .formatted(port, port));
    Path log = folder.resolve("server.log");
    process =
        new ProcessBuilder(
                installation.resolve("bin/java").toString(),
                "-Xmx2g",
                "-XX:+UseG1GC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=240m",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=etc/config.properties",
                "-cp",
                home.resolve("lib") + "/*",
                "io.trino.server.TrinoServer")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      await("Trino, whose log is " + log)
          .atMost(Duration.ofMinutes(3))
          .failFast(() -> !process.isAlive())
          .until(() -> Files.readString(log).contains("SERVER STARTED"));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /**
   * Runs statements in one session, whose time zone is not UTC, and returns the last one's rows.
   *
   * @throws IllegalStateException with Trino's message
   */
  List<JsonNode> run(List<String> statements) {
    List<String> session = new ArrayList<>();
    List<JsonNode> rows = new ArrayList<>();
    for (String sql : statements) {
      rows.clear();
      HttpRequest.Builder next =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/statement"))
              .header("X-Trino-Time-Zone", "America/Los_Angeles")
              .POST(HttpRequest.BodyPublishers.ofString(sql));
      for (String property : session) {
        next.header("X-Trino-Session", property);
      }
      while (next != null) {
        HttpResponse<String> response = send(next.header("X-Trino-User", "etl").build());
        session.addAll(response.headers().allValues("X-Trino-Set-Session"));
        JsonNode page = EventJson.tree(response.body());
        if (page.has("error")) {
          throw new IllegalStateException(sql + ": " + page.at("/error/message").asText());
        }
        page.path("data").forEach(rows::add);
        next =
            page.has("nextUri")
                ? HttpRequest.newBuilder(URI.create(page.get("nextUri").asText()))
                : null;
      }
    }
    return rows;
  }

  List<JsonNode> run(String sql) {
    return run(List.of(sql));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private HttpResponse<String> send(HttpRequest request) {
    try {
      return http.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
