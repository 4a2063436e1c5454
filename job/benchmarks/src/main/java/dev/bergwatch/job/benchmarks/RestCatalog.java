package dev.bergwatch.job.benchmarks;

import com.sun.net.httpserver.HttpExchange;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.value.TextBuffer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * The reading half of Iceberg's REST protocol, for one namespace, answered from memory. Iceberg's
 * own servlet parses a table's metadata for every 304, on the cores that the job is measured on.
 */
final class RestCatalog implements AutoCloseable {
  static final String NAMESPACE = "bench";

  private static final String TABLES = "/v1/namespaces/" + NAMESPACE + "/tables";

  /** A table's current version. The JSON is made only if the client does not have it yet. */
  record Head(String location, Supplier<String> json) {}

  private final Map<String, Supplier<Head>> tables = new ConcurrentSkipListMap<>();
  private final AtomicLong polls = new AtomicLong();
  private final AtomicLong listings = new AtomicLong();
  private final Loopback server;

  RestCatalog() throws IOException {
    server = new Loopback(this::serve);
  }

  String uri() {
    return server.uri();
  }

  Table register(String name, Table table) {
    tables.put(
        name,
        () -> {
          TableMetadata current = FolderTable.metadata(table);
          return new Head(
              current.metadataFileLocation(), () -> TableMetadataParser.toJson(current));
        });
    return table;
  }

  /** For a table that never changes. */
  void register(String name, Head head) {
    tables.put(name, () -> head);
  }

  void drop(String name) {
    tables.remove(name);
  }

  long polls() {
    return polls.get();
  }

  long listings() {
    return listings.get();
  }

  private void serve(HttpExchange exchange) {
    String path = exchange.getRequestURI().getPath();
    if (path.startsWith(TABLES + "/")) {
      polls.incrementAndGet();
      load(exchange, tables.get(path.substring(TABLES.length() + 1)));
    } else if (path.equals(TABLES)) {
      listings.incrementAndGet();
      List<?> names =
          tables.keySet().stream()
              .map(name -> Map.of("namespace", List.of(NAMESPACE), "name", name))
              .toList();
      json(exchange, 200, Map.of("identifiers", names));
    } else if (path.equals("/v1/namespaces")) {
      boolean nested = String.valueOf(exchange.getRequestURI().getQuery()).contains("parent=");
      json(exchange, 200, Map.of("namespaces", nested ? List.of() : List.of(List.of(NAMESPACE))));
    } else if (path.equals("/v1/config")) {
      json(exchange, 200, Map.of("defaults", Map.of(), "overrides", Map.of()));
    } else {
      absent(exchange, "NotFoundException");
    }
  }

  private static void load(HttpExchange exchange, @Nullable Supplier<Head> table) {
    if (table == null) {
      absent(exchange, "NoSuchTableException");
      return;
    }
    Head head = table.get();
    String etag = "\"" + Fingerprint.of(head.location()) + "\"";
    if (etag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
      Loopback.answer(exchange, 304, new byte[0]);
      return;
    }
    exchange.getResponseHeaders().set("ETag", etag);
    TextBuffer body = new TextBuffer().append("{\"metadata-location\":").quoted(head.location());
    body.append(",\"metadata\":").append(head.json().get()).append('}');
    Loopback.answer(exchange, 200, body.toBytes());
  }

  private static void absent(HttpExchange exchange, String type) {
    json(exchange, 404, Map.of("error", Map.of("code", 404, "type", type, "message", "Not found")));
  }

  private static void json(HttpExchange exchange, int status, Object body) {
    Loopback.answer(exchange, status, EventJson.bytes(body));
  }

  @Override
  public void close() {
    server.close();
  }
}
