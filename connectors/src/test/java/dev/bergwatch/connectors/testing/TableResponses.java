package dev.bergwatch.connectors.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** How a {@link RestServer} answers a reader that loads a table. */
public final class TableResponses {
  private final Catalog catalog;
  private final Map<TableIdentifier, TableMetadata> stale = new ConcurrentHashMap<>();
  private volatile Map<String, String> vended = Map.of();
  private volatile Consumer<ObjectNode> edit = response -> {};
  private volatile String etagHeader = "ETag";

  TableResponses(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Serves this version of the table from now on, as a lagging replica does. */
  public void serveStale(String table, TableMetadata version) {
    stale.put(TableIdentifier.parse(table), version);
  }

  public void serveCurrent(String table) {
    stale.remove(TableIdentifier.parse(table));
  }

  /** Serves no metadata log, and only the current snapshot without its parent, as Nessie does. */
  public void stripHistory() {
    edit(
        response -> {
          ObjectNode metadata = response.withObject("/metadata");
          JsonNode current = metadata.get("current-snapshot-id");
          metadata.remove("metadata-log");
          metadata.withObject("/refs").retain(SnapshotRef.MAIN_BRANCH);
          for (String list : List.of("/snapshots", "/snapshot-log")) {
            metadata.withArray(list).removeIf(other -> !other.get("snapshot-id").equals(current));
          }
          metadata
              .get("snapshots")
              .forEach(only -> ((ObjectNode) only).remove("parent-snapshot-id"));
        });
  }

  /** Sends storage properties with each table. They do not affect its ETag. */
  public void vend(Map<String, String> properties) {
    vended = properties;
  }

  /** Changes each {@code LoadTableResult} before it is sent. */
  public void edit(Consumer<ObjectNode> change) {
    edit = change;
  }

  /** Sends the ETag under another header name; one that no client knows turns ETags off. */
  public void etagHeader(String name) {
    etagHeader = name;
  }

  void serve(TableIdentifier id, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    TableMetadata metadata = stale.get(id);
    try {
      if (metadata == null) {
        metadata = ((HasTableOperations) catalog.loadTable(id)).operations().current();
      }
    } catch (NoSuchTableException e) {
      RestServer.refuse(response, 404, "NoSuchTableException", e.getMessage());
      return;
    }
    String etag = "\"" + Fingerprint.of(metadata.metadataFileLocation()) + "\"";
    if (etag.equals(request.getHeader("If-None-Match"))) {
      response.setStatus(304);
      return;
    }
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    body.put("metadata-location", metadata.metadataFileLocation());
    body.set("metadata", EventJson.tree(TableMetadataParser.toJson(metadata)));
    vended.forEach(body.putObject("config")::put);
    edit.accept(body);
    response.setHeader(etagHeader, etag);
    response.setContentType("application/json");
    response.getOutputStream().write(EventJson.bytes(body));
  }
}
