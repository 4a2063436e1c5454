package dev.bergwatch.analysis.lineage;

import dev.bergwatch.analysis.settings.EndpointSection;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.http.Endpoint;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code lineage} section of the configuration. */
public final class LineageSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  private final boolean enabled;
  private final String namespace;
  private final @Nullable Endpoint http;
  private final Map<String, Naming> naming = new HashMap<>();

  private LineageSettings(Section section) {
    enabled = section.flag("enabled", true);
    namespace = section.parsed("namespace", Naming::notBlank, "bergwatch");
    Section endpoint = section.section("http");
    http = endpoint.present() ? EndpointSection.read("lineage", endpoint) : null;
    Section catalogs = section.section("catalogs");
    catalogs.keys().forEach(catalog -> naming.put(catalog, Naming.read(catalogs.section(catalog))));
  }

  public static LineageSettings read(Section section) {
    return new LineageSettings(section);
  }

  /** Also refuses names for a catalog that is not among those configured. */
  public static LineageSettings read(Section section, Set<String> configured) {
    Section catalogs = section.section("catalogs");
    for (String catalog : catalogs.keys()) {
      if (!configured.contains(catalog)
          && !catalog.equals(TableFolder.CATALOG)
          && !configured.isEmpty()) {
        catalogs.problem(
            catalog, "no catalog has this name. Use one of " + String.join(", ", configured) + ".");
      }
    }
    return read(section);
  }

  public boolean enabled() {
    return enabled;
  }

  /** The namespace of jobs. */
  String namespace() {
    return namespace;
  }

  public Optional<Endpoint> http() {
    return Optional.ofNullable(http);
  }

  Naming namingOf(String catalog) {
    return naming.getOrDefault(catalog, Naming.LIKE_SPARK);
  }
}
