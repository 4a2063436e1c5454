package dev.bergwatch.analysis.lineage;

import dev.bergwatch.analysis.dependencies.CommitInputs;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The names of every configured catalog, without the properties they were derived from. */
public record Catalogs(
    Map<String, CatalogNames> configured, LineageSettings settings, CommitInputs commitInputs)
    implements Serializable {

  public static Catalogs of(
      Map<String, Map<String, String>> catalogs,
      LineageSettings settings,
      Map<String, String> aliases) {
    Map<String, CatalogNames> names = new HashMap<>();
    catalogs.forEach(
        (name, properties) ->
            names.put(name, CatalogNames.of(name, properties, settings.namingOf(name))));
    return new Catalogs(names, settings, new CommitInputs(Set.copyOf(catalogs.keySet()), aliases));
  }

  CatalogNames named(String catalog) {
    return Objects.requireNonNullElseGet(
        configured.get(catalog), () -> CatalogNames.ofPath(catalog, settings.namingOf(catalog)));
  }
}
