package dev.bergwatch.analysis.lineage;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The names of every configured catalog, without the properties they were derived from. */
public record Catalogs(Map<String, CatalogNames> configured, LineageSettings settings)
    implements Serializable {

  public static Catalogs of(Map<String, Map<String, String>> catalogs, LineageSettings settings) {
    Map<String, CatalogNames> names = new HashMap<>();
    catalogs.forEach(
        (name, properties) ->
            names.put(name, CatalogNames.of(name, properties, settings.namingOf(name))));
    return new Catalogs(names, settings);
  }

  CatalogNames named(String catalog) {
    return Objects.requireNonNullElseGet(
        configured.get(catalog), () -> CatalogNames.ofPath(catalog, settings.namingOf(catalog)));
  }
}
