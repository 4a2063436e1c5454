package dev.bergwatch.connectors.detect;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A detector with a client of its own. It uses no test library, as the checks have none. */
record Sweeping(CatalogClient client, BulkDetector detector) implements AutoCloseable {
  static final String GONE = "gone";

  static Sweeping of(Lake lake, String... include) {
    return of(lake, Map.of(), null, include);
  }

  static Sweeping of(
      Lake lake, Map<String, String> more, @Nullable String position, String... include) {
    Map<String, String> properties = new HashMap<>(lake.properties());
    properties.putAll(more);
    ConfiguredCatalog loader = new ConfiguredCatalog(Lake.NAME, properties);
    CatalogClient client = CatalogClient.open(Lake.NAME, loader);
    TableFilter wanted = new TableFilter(Glob.all(List.of(include)), List.of(new Glob("*_tmp")));
    return new Sweeping(client, BulkDetector.of(loader, client, wanted, position).orElseThrow());
  }

  static TableName name(String subject) {
    return TableName.parse(Lake.NAME, subject);
  }

  /** The last word on each table. */
  static Map<String, String> pointers(Sweep sweep) {
    Map<String, String> pointers = new TreeMap<>();
    for (Hint hint : sweep.hints()) {
      pointers.put(hint.name().subject(), Objects.requireNonNullElse(hint.metadataFile(), GONE));
    }
    return pointers;
  }

  Sweep sweep(String... alsoThese) {
    return detector.sweep(
        false, Stream.of(alsoThese).map(Sweeping::name).collect(Collectors.toSet()));
  }

  Sweep sweepAll() {
    return detector.sweep(true, Set.of());
  }

  /** What polls say of these tables, and so what a sweep must. */
  Map<String, String> polled(String... subjects) {
    Map<String, String> tokens = new TreeMap<>();
    for (String subject : subjects) {
      tokens.put(
          subject,
          client.poll(name(subject), null) instanceof Poll.Found found ? found.token() : GONE);
    }
    return tokens;
  }

  @Override
  public void close() {
    detector.close();
    client.close();
  }
}
