package dev.bergwatch.job.config;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Spelling;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The {@code catalogs} section. The properties are Iceberg's: only what it cannot lack is checked.
 */
final class CatalogsSection {
  private static final List<String> TYPES =
      List.of("rest", "hadoop", "jdbc", "hive", "glue", "nessie", "bigquery");
  private static final Map<String, List<String>> REQUIRED =
      Map.of(
          "rest",
          List.of("uri"),
          "hadoop",
          List.of("warehouse"),
          "jdbc",
          List.of("uri", "warehouse"),
          "nessie",
          List.of("uri"));

  private CatalogsSection() {}

  static Map<String, Map<String, String>> read(Section section, boolean needsOne) {
    if (needsOne && section.keys().isEmpty()) {
      section.problem(
          "no catalog is named. Add one, as in catalogs: {lake: {type: rest, uri: \"http://localhost:8181\"}}.");
    }
    Map<String, Map<String, String>> catalogs = new LinkedHashMap<>();
    for (String name : section.keys()) {
      if (!name.matches("[\\p{L}\\p{N}_-]+")) {
        section.problem(
            name,
            "a catalog's name starts each table's name, so use only letters, digits, _ and -.");
      }
      if (section.hasSection(name) || !section.has(name)) {
        catalogs.put(name, properties(section.section(name)));
      } else {
        section.problem(name, "expected a catalog's name, with its properties indented under it.");
      }
    }
    return Collections.unmodifiableMap(catalogs);
  }

  private static Map<String, String> properties(Section catalog) {
    Map<String, String> properties = catalog.properties();
    String type =
        properties.computeIfPresent("type", (key, text) -> text.strip().toLowerCase(Locale.ROOT));
    if (type == null) {
      if (!properties.containsKey("catalog-impl")) {
        missing(
            catalog, "type", "Use one of " + String.join(", ", TYPES) + ", or set catalog-impl.");
      }
    } else if (properties.containsKey("catalog-impl")) {
      catalog.problem("type", "catalog-impl is set too. Keep one.");
    } else if (!TYPES.contains(type)) {
      catalog.problem("type", "unknown type of catalog. " + Spelling.advice(type, TYPES));
    } else {
      REQUIRED.getOrDefault(type, List.of()).stream()
          .filter(key -> properties.getOrDefault(key, "").isBlank())
          .forEach(key -> missing(catalog, key, "A " + type + " catalog needs it."));
    }
    return Collections.unmodifiableMap(properties);
  }

  private static void missing(Section catalog, String key, String advice) {
    catalog.keys().stream()
        .filter(
            written -> !written.equals(key) && Spelling.nearest(written, List.of(key)).isPresent())
        .findFirst()
        .ifPresentOrElse(
            slip -> catalog.problem(slip, key + " is missing. Did you mean " + key + "?"),
            () -> catalog.problem(key + " is missing. " + advice));
  }
}
