package dev.bergwatch.job.benchmarks;

import dev.bergwatch.model.event.EventJson;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tables of one of {@link RestCatalog}'s namespaces. */
final class RestNamespace {
  private final String name;
  private final Map<String, Supplier<RestCatalog.Head>> tables = new ConcurrentSkipListMap<>();

  /** Kept until a name comes or goes, since the job asks for it every few seconds. */
  private byte @Nullable [] listing;

  RestNamespace(String name) {
    this.name = name;
  }

  synchronized void put(String table, Supplier<RestCatalog.Head> head) {
    if (tables.put(table, head) == null) {
      listing = null;
    }
  }

  synchronized void drop(String table) {
    tables.remove(table);
    listing = null;
  }

  RestCatalog.@Nullable Head head(String table) {
    Supplier<RestCatalog.Head> head = tables.get(table);
    return head == null ? null : head.get();
  }

  synchronized byte[] listing() {
    if (listing == null) {
      List<?> names =
          tables.keySet().stream()
              .map(table -> Map.of("namespace", List.of(name), "name", table))
              .toList();
      listing = EventJson.bytes(Map.of("identifiers", names));
    }
    return listing;
  }
}
