package dev.bergwatch.connectors.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bergwatch.connectors.sql.Query;
import dev.bergwatch.connectors.sql.QueryAnalyzer;
import dev.bergwatch.connectors.sql.QueryLineage;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.ViewInfo;
import dev.bergwatch.model.event.Writer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

/** Makes what events say of a view's version: its SQL as it may be shown, and what that reads. */
final class VersionDescriber {
  /** The dialects that the parser knows best come first. */
  private static final List<String> PREFERRED = List.of("spark", "trino");

  private static final int MAX_DIALECTS = 8;

  /**
   * The names that Spark gives a query's columns. Those of expressions spell out their literals.
   */
  static final String QUERY_COLUMNS = "spark.query-column-names";

  private final ViewSettings settings;
  private final InputCatalog inputs;
  private final Set<String> catalogs;

  VersionDescriber(ViewSettings settings, Set<String> catalogs, InputCatalog inputs) {
    this.settings = settings;
    this.inputs = inputs;
    this.catalogs = catalogs;
  }

  /** Equal for two versions that differ only in who wrote them, and when. */
  static String definitionOf(ViewMetadata head, ViewVersion version, String salt) {
    return Fingerprint.of(
            salt,
            Fingerprint.of(
                queriesOf(version).stream()
                    .flatMap(query -> Stream.of(query.dialect(), query.sql()))
                    .toArray()),
            version.defaultCatalog(),
            Fingerprint.of((Object[]) version.defaultNamespace().levels()),
            EventJson.tree(SchemaParser.toJson(schemaOf(head, version))).path("fields"))
        .toString();
  }

  /** By the first dialect that can be parsed whole, or else by the first. */
  QueryLineage analyze(String catalog, ViewMetadata head, ViewVersion version) {
    List<String> columns =
        schemaOf(head, version).columns().stream().map(Types.NestedField::name).toList();
    // A property, so it says nothing of older versions.
    List<String> named = List.of(head.properties().getOrDefault(QUERY_COLUMNS, "").split(",", -1));
    boolean applies =
        head.properties().containsKey(QUERY_COLUMNS)
            && version.versionId() == head.currentVersionId()
            && named.size() == columns.size();
    Set<String> asked = new HashSet<>();
    QueryAnalyzer analyzer =
        new QueryAnalyzer(
            settings.catalogAliases(),
            catalogs,
            name -> {
              asked.add(name);
              return inputs.exists(name);
            });
    QueryLineage best = null;
    for (SQLViewRepresentation query : queriesOf(version)) {
      QueryLineage found =
          analyzer.analyze(
              new Query(
                  query.sql(),
                  query.dialect(),
                  catalog,
                  version.defaultCatalog(),
                  List.of(version.defaultNamespace().levels()),
                  columns,
                  applies ? named : columns));
      best = best == null || found.complete() ? found : best;
      if (found.complete()) {
        break;
      }
    }
    if (best == null) {
      return new QueryLineage(List.of(), false, List.of(), List.of());
    }
    // Where a name has several meanings, the one that could not be looked up may be the right one.
    return asked.stream().anyMatch(inputs::failed)
        ? new QueryLineage(best.inputs(), false, List.of(), List.of())
        : ColumnOwners.settle(best, inputs);
  }

  ViewInfo describe(
      ViewMetadata head,
      ViewVersion version,
      String location,
      Map<String, String> properties,
      Writer writer,
      QueryLineage lineage) {
    Map<String, String> sql = new LinkedHashMap<>();
    queriesOf(version).forEach(query -> sql.putIfAbsent(query.dialect(), query.sql()));
    String dialect = sql.keySet().stream().findFirst().orElse("");
    return shown(
        new ViewInfo(
            version.versionId(),
            requireNonNullElse(sql.remove(dialect), ""),
            false,
            dialect,
            sql,
            version.defaultCatalog(),
            List.of(version.defaultNamespace().levels()),
            EventJson.tree(SchemaParser.toJson(schemaOf(head, version))),
            location,
            properties,
            writer,
            lineage.inputs(),
            lineage.complete(),
            lineage.reads(),
            lineage.columns()),
        properties);
  }

  /** Under today's settings. One that was stored was masked under those of its day. */
  ViewInfo shown(ViewInfo view, Map<String, String> properties) {
    String sql = settings.masked(view.sql(), view.dialect());
    Map<String, String> others = new TreeMap<>(view.otherDialects());
    others.replaceAll((dialect, text) -> settings.masked(text, dialect));
    boolean truncated =
        Stream.concat(Stream.of(sql), others.values().stream())
            .anyMatch(text -> settings.cut(text).length() < text.length());
    others.replaceAll((dialect, text) -> settings.cut(text));
    return new ViewInfo(
        view.versionId(),
        settings.cut(sql),
        truncated || view.sqlTruncated(),
        view.dialect(),
        others,
        view.defaultCatalog(),
        view.defaultNamespace(),
        view.schema(),
        view.location(),
        properties,
        view.writer(),
        view.inputs(),
        view.inputsComplete(),
        view.reads(),
        view.columnLineage());
  }

  private static Schema schemaOf(ViewMetadata head, ViewVersion version) {
    return requireNonNull(
        head.schemasById().get(version.schemaId()),
        () -> "Version %d of the view names a schema that it lacks".formatted(version.versionId()));
  }

  private static List<SQLViewRepresentation> queriesOf(ViewVersion version) {
    return version.representations().stream()
        .filter(SQLViewRepresentation.class::isInstance)
        .map(SQLViewRepresentation.class::cast)
        .sorted(
            Comparator.comparingInt(VersionDescriber::rank)
                .thenComparing(SQLViewRepresentation::dialect))
        .limit(MAX_DIALECTS)
        .toList();
  }

  private static int rank(SQLViewRepresentation query) {
    int place = PREFERRED.indexOf(query.dialect().toLowerCase(Locale.ROOT));
    return place < 0 ? PREFERRED.size() : place;
  }
}
