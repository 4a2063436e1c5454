package dev.bergwatch.connectors.sql;

import dev.bergwatch.model.event.ColumnLineage;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import net.sf.jsqlparser.parser.ParseException;

/** Finds what a view's SQL reads. It is thread-safe, and works on the caller's thread. */
public final class QueryAnalyzer {
  static final int MAX_SQL_CHARS = 1_000_000;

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
    Lookups lookups = new Lookups(exists);
    TableNames tables = new TableNames(knownCatalogs, catalogs, query, lookups);
    Dialect dialect = Dialect.of(query.dialect());
    try {
      return parsed(query, dialect, tables, lookups)
          .or(() -> parsed(query, dialect.other(), tables, lookups))
          .orElseGet(() -> scanned(query, dialect, tables));
    } catch (Lookups.Failure e) {
      throw e.original;
    }
  }

  private static Optional<QueryLineage> parsed(
      Query query, Dialect dialect, TableNames tables, Lookups lookups) {
    if (query.sql().length() > MAX_SQL_CHARS) {
      return Optional.empty();
    }
    try {
      Budget budget = new Budget();
      Names names = new Names(Lexer.code(query.sql(), Dialect.cautious(query.dialect())));
      PlainSql plain = new PlainSql(Lexer.code(query.sql(), dialect), dialect, names, budget);
      Findings findings = new Findings(query, names, tables, budget);
      Relation output =
          new Selects(findings).relation(BoundedParser.select(plain.text(), budget), Scope.EMPTY);
      List<ColumnLineage> columns = ViewColumns.lineage(query, output, findings);
      // A SELECT that the walk did not reach hides in a clause that it does not know.
      if (findings.selects() != plain.selects() || plain.mayHideInput() || lookups.exhausted()) {
        findings.incomplete();
      }
      return Optional.of(findings.result(columns));
    } catch (Lookups.Failure e) {
      throw e;
    } catch (ParseException | RuntimeException | StackOverflowError e) {
      // The parser refuses SQL in many ways, and its messages are of no use to a view's owner.
      return Optional.empty();
    }
  }

  private static QueryLineage scanned(Query query, Dialect dialect, TableNames tables) {
    String sql = query.sql().substring(0, Math.min(query.sql().length(), MAX_SQL_CHARS));
    List<String> inputs =
        NameScan.names(Lexer.code(sql, dialect)).stream()
            .flatMap(name -> tables.confirmed(name).stream())
            .map(TableNames.Input::name)
            .distinct()
            .sorted()
            .toList();
    return new QueryLineage(inputs, false, List.of(), List.of());
  }
}
