package dev.bergwatch.job.alerts;

import dev.bergwatch.model.policy.Glob;
import java.io.Serializable;
import java.util.List;

/** A choice of tables, by globs over {@code catalog.namespace.table}. */
record Tables(List<Glob> include, List<Glob> exclude) implements Serializable {
  static final Tables ALL = new Tables(List.of(new Glob("*")), List.of());

  boolean contains(String table) {
    return Glob.anyMatches(include, table) && !Glob.anyMatches(exclude, table);
  }

  /** Whether trouble with a whole catalog could concern one of these tables. */
  boolean reachInto(String catalog) {
    String prefix = catalog + ".";
    return include.stream().anyMatch(glob -> glob.mayMatchUnder(prefix))
        && exclude.stream().noneMatch(glob -> glob.pattern().endsWith("*") && glob.matches(prefix));
  }
}
