package dev.bergwatch.connectors.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds what a view's SQL reads. It is thread-safe, and works on the caller's thread. */
public final class QueryAnalyzer {
  private final Map<String, String> knownCatalogs = new HashMap<>();
  private final Set<String> catalogs;
  private final Predicate<String> exists;

  /**
   * @param aliases from an engine's name for a catalog to bergwatch's
   * @param catalogs bergwatch's configured names
   * @param exists whether a catalog knows a full name as a table or a view. It is asked only where
   *     the SQL is ambiguous.
   */
  public QueryAnalyzer(
      Map<String, String> aliases, Set<String> catalogs, Predicate<String> exists) {
    new TreeSet<>(catalogs).forEach(name -> knownCatalogs.put(name.toLowerCase(Locale.ROOT), name));
    new TreeMap<>(aliases)
        .forEach((alias, name) -> knownCatalogs.put(alias.toLowerCase(Locale.ROOT), name));
    this.catalogs = Set.copyOf(catalogs);
    this.exists = exists;
  }

  /** Throws only what {@code exists} throws, whatever the SQL. */
  public QueryLineage analyze(Query query) {
    TableNames tables = new TableNames(knownCatalogs, catalogs, query, new Lookups(exists));
    try {
      return scanned(query, tables);
    } catch (Lookups.Failure e) {
      throw e.original;
    }
  }

  private static QueryLineage scanned(Query query, TableNames tables) {
    List<String> inputs =
        NameScan.names(Lexer.code(query.sql(), Dialect.of(query.dialect()))).stream()
            .flatMap(name -> tables.confirmed(name).stream())
            .map(TableNames.Input::name)
            .distinct()
            .sorted()
            .toList();
    return new QueryLineage(inputs, false, List.of(), List.of());
  }
}
