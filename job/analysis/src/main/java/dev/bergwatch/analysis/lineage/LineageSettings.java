package dev.bergwatch.analysis.lineage;

import dev.bergwatch.analysis.settings.EndpointSection;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.http.Endpoint;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code lineage} section of the configuration.
 *
 * @param namespace of jobs
 * @param describeDatasets false for a receiver that knows the tables from a source of its own
 * @param naming by catalog
 */
public record LineageSettings(
    boolean enabled,
    String namespace,
    boolean describeDatasets,
    @Nullable Endpoint http,
    Map<String, Naming> naming)
    implements Serializable {

  /** Refuses names for a catalog that is not among those configured, if there are any. */
  public static LineageSettings read(Section section, Set<String> configured) {
    Section catalogs = section.section("catalogs");
    Map<String, Naming> naming = new HashMap<>();
    for (String catalog : catalogs.keys()) {
      if (!configured.contains(catalog)
          && !catalog.equals(TableFolder.CATALOG)
          && !configured.isEmpty()) {
        catalogs.problem(
            catalog, "no catalog has this name. Use one of " + String.join(", ", configured) + ".");
      }
      naming.put(catalog, Naming.read(catalogs.section(catalog)));
    }
    Section endpoint = section.section("http");
    boolean enabled = section.flag("enabled", true);
    if (!enabled) {
      section.noEffectOf(List.of("http"), "lineage.enabled is false. Remove one of the two.");
    }
    return new LineageSettings(
        enabled,
        section.parsed("namespace", Naming::notBlank, "bergwatch"),
        section.flag("describe-datasets", true),
        endpoint.present() ? EndpointSection.read("lineage", endpoint) : null,
        naming);
  }

  Naming namingOf(String catalog) {
    return naming.getOrDefault(catalog, Naming.LIKE_SPARK);
  }
}
