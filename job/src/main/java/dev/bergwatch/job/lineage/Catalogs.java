package dev.bergwatch.job.lineage;

import dev.bergwatch.job.config.Config;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The names of every configured catalog, without the properties they were derived from. */
record Catalogs(Map<String, CatalogNames> configured, LineageSettings settings)
    implements Serializable {

  static Catalogs of(Config config) {
    Map<String, CatalogNames> names = new HashMap<>();
    config
        .catalogs()
        .forEach(
            (name, properties) ->
                names.put(
                    name, CatalogNames.of(name, properties, config.lineage().namingOf(name))));
    return new Catalogs(names, config.lineage());
  }

  CatalogNames named(String catalog) {
    return Objects.requireNonNullElseGet(
        configured.get(catalog), () -> CatalogNames.ofPath(catalog, settings.namingOf(catalog)));
  }
}
