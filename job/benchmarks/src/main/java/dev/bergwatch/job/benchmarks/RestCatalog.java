package dev.bergwatch.job.benchmarks;

import com.sun.net.httpserver.HttpExchange;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.value.TextBuffer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * The reading half of Iceberg's REST protocol, for top-level namespaces, answered from memory.
 * Iceberg's own servlet parses a table's metadata for every 304, on the cores that the job is
 * measured on.
 */
final class RestCatalog implements AutoCloseable {
  static final String NAMESPACE = "bench";

  private static final Pattern TABLES =
      Pattern.compile("/v1/namespaces/([^/]+)/tables(?:/([^/]+))?");

  /** A table's current version. The JSON is made only if the client does not have it yet. */
  record Head(String location, Supplier<String> json) {}

  private final Map<String, RestNamespace> namespaces = new ConcurrentSkipListMap<>();
  private final Requests requests = new Requests();
  private final Requests polls = new Requests();
  private final Requests fullLoads = new Requests();
  private final Requests listings = new Requests();
  private final Loopback server;

  RestCatalog() throws IOException {
    server = new Loopback(this::serve);
  }

  /** The job's {@code catalogs} section. */
  String settings() {
    return "catalogs: {lake: {type: rest, uri: '%s'}}".formatted(server.uri());
  }

  RestNamespace namespace(String name) {
    return namespaces.computeIfAbsent(name, RestNamespace::new);
  }

  Table register(String name, Table table) {
    namespace(NAMESPACE)
        .put(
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
    namespace(NAMESPACE).put(name, () -> head);
  }

  void drop(String name) {
    namespace(NAMESPACE).drop(name);
  }

  /** Of every kind. */
  Requests requests() {
    return requests;
  }

  Requests polls() {
    return polls;
  }

  /** The polls that were answered with a table's metadata. */
  Requests fullLoads() {
    return fullLoads;
  }

  /** Of one namespace's tables. */
  Requests listings() {
    return listings;
  }

  private void serve(HttpExchange exchange) {
    requests.add();
    String path = exchange.getRequestURI().getPath();
    Matcher tables = TABLES.matcher(path);
    if (tables.matches()) {
      RestNamespace namespace = namespaces.get(tables.group(1));
      String table = tables.group(2);
      (table == null ? listings : polls).add();
      if (table != null) {
        load(exchange, namespace == null ? null : namespace.head(table));
      } else if (namespace != null) {
        Loopback.answer(exchange, 200, namespace.listing());
      } else {
        absent(exchange, "NoSuchNamespaceException");
      }
    } else if (path.equals("/v1/namespaces")) {
      boolean nested = String.valueOf(exchange.getRequestURI().getQuery()).contains("parent=");
      List<?> names = nested ? List.of() : namespaces.keySet().stream().map(List::of).toList();
      json(exchange, 200, Map.of("namespaces", names));
    } else if (path.equals("/v1/config")) {
      json(exchange, 200, Map.of("defaults", Map.of(), "overrides", Map.of()));
    } else {
      absent(exchange, "NotFoundException");
    }
  }

  private void load(HttpExchange exchange, @Nullable Head head) {
    if (head == null) {
      absent(exchange, "NoSuchTableException");
      return;
    }
    String etag = "\"" + Fingerprint.of(head.location()) + "\"";
    if (etag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
      Loopback.answer(exchange, 304, new byte[0]);
      return;
    }
    fullLoads.addFor(head.location());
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
