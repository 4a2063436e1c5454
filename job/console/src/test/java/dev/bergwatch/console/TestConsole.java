package dev.bergwatch.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.settings.ConsoleSettings;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.console.ingest.IngestStatus;
import dev.bergwatch.console.store.Database;
import dev.bergwatch.console.store.Loss;
import dev.bergwatch.console.store.Received;
import dev.bergwatch.console.store.Store;
import dev.bergwatch.console.web.Site;
import dev.bergwatch.console.web.WebServer;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;

/**
 * The console without Kafka: a real database and server, and a clock that the test moves. The
 * database is SQLite, or a new schema on the server that {@code CONSOLE_POSTGRES} names.
 */
public final class TestConsole implements AutoCloseable {
  public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  public final ConsoleSettings settings;
  public final Database database;
  public final Store store;
  public Instant now = START;
  public IngestStatus ingest = new IngestStatus(0, null, null);

  private final WebServer server;
  private final HttpClient http = HttpClient.newHttpClient();

  public TestConsole(Path folder) {
    this(folder, newDatabase());
  }

  /** With the lines of a {@code console} section. */
  public TestConsole(Path folder, String yaml) {
    settings = settings(yaml);
    database = Database.open(settings, folder);
    store = new Store(database, Masking.DEFAULT, () -> now);
    server =
        new WebServer(
            settings,
            new Site(database, () -> ingest, List.of("daily"), Duration.ofSeconds(5), () -> now));
  }

  public static ConsoleSettings settings(String yaml) {
    return Section.read("port: 0\n" + yaml, ConsoleSettings::read);
  }

  /** The setting that names an empty database. */
  public static String newDatabase() {
    String server = System.getenv("CONSOLE_POSTGRES");
    if (server == null) {
      return "";
    }
    String schema = "test_" + Long.toUnsignedString(new Random().nextLong());
    Jdbi.create(server).useHandle(handle -> handle.execute("CREATE SCHEMA " + schema));
    return "database: \"%s&currentSchema=%s\"\n".formatted(server, schema);
  }

  /** Stores them in one batch. */
  public void send(Event... events) {
    send(List.of(events));
  }

  public void send(List<Event> events) {
    write(events.stream().map(this::received).toList());
  }

  public void write(List<Received> records) {
    assertThat(store.write(store.progress().batch(), store.parse(null, records), List.of()))
        .isTrue();
  }

  public void lose(Topic... topics) {
    store.write(
        store.progress().batch(),
        store.parse(new Loss(Set.of(topics), false), List.of()),
        List.of());
  }

  public Received received(Event event) {
    Topic topic =
        switch (event.type().route()) {
          case ALERT -> Topic.ALERTS;
          case MAINTENANCE -> Topic.MAINTENANCE;
          case READINESS -> Topic.READINESS;
          default -> Topic.CHANGES;
        };
    return new Received(topic, event.key(), event.toString(), now.toEpochMilli());
  }

  public int port() {
    return server.port();
  }

  public HttpResponse<String> get(String path, String... headers) {
    return send(request(path), headers);
  }

  public HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path));
  }

  public HttpResponse<String> send(HttpRequest.Builder request, String... headers) {
    try {
      return http.send(
          (headers.length == 0 ? request : request.headers(headers)).build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public String page(String path) {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as(() -> path + ": " + response.body()).isEqualTo(200);
    return response.body();
  }

  /** The path is given after {@code /api/v1/}. */
  public JsonNode api(String path) {
    return EventJson.tree(page("/api/v1/" + path));
  }

  /** One field of every item of a list, through all its pages. */
  public List<String> all(String list, String pointer) {
    List<String> values = new ArrayList<>();
    String path = list + (list.contains("?") ? "&" : "?") + "cursor=";
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = api(path + cursor);
      page.get("items").forEach(item -> values.add(item.at(pointer).asText()));
      cursor = page.get("next_cursor").textValue();
    }
    return values;
  }

  @Override
  public void close() {
    server.close();
    database.close();
  }
}
