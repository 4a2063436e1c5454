package dev.bergwatch.model.policy;

import java.io.Serializable;
import java.util.List;

/** A choice of tables, by globs over {@code catalog.namespace.table}. */
public record TableFilter(List<Glob> include, List<Glob> exclude) implements Serializable {
  public static final TableFilter ALL = new TableFilter(List.of(new Glob("*")), List.of());

  public boolean matches(String table) {
    return Glob.anyMatches(include, table) && !Glob.anyMatches(exclude, table);
  }

  /** Whether a table under a prefix, such as {@code catalog.namespace.}, could match. */
  public boolean mayMatchUnder(String prefix) {
    return include.stream().anyMatch(glob -> glob.mayMatchUnder(prefix))
        && exclude.stream().noneMatch(glob -> glob.pattern().endsWith("*") && glob.matches(prefix));
  }
}
