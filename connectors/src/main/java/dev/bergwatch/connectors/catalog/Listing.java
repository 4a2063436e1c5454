package dev.bergwatch.connectors.catalog;

import dev.bergwatch.model.policy.TableFilter;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The tables of a catalog, as far as they could be listed.
 *
 * @param tables those in every namespace that was looked into, matching or not
 * @param blindSpots what could not be listed; nothing is known of the tables there
 * @param named the namespaces and tables that {@code include} spells out. They are asked for by
 *     name, so a blind spot above them does not hide them.
 */
public record Listing(Set<TableName> tables, List<BlindSpot> blindSpots, Set<List<String>> named) {

  public Listing(Set<TableName> tables, List<BlindSpot> blindSpots) {
    this(tables, blindSpots, Set.of());
  }

  /** What of a namespace could not be listed. */
  public enum Scope {
    TABLES,
    NAMESPACES,
    BOTH
  }

  /** A namespace that could not be listed. The empty one is the catalog's top level. */
  public record BlindSpot(List<String> namespace, Scope scope, String cause) {

    public BlindSpot(List<String> namespace, boolean onlyNested, String cause) {
      this(namespace, onlyNested ? Scope.NAMESPACES : Scope.BOTH, cause);
    }

    /** The namespace, in words. */
    public String place() {
      return namespace.isEmpty() ? "the top level" : String.join(".", namespace);
    }

    /** What could not be listed, in words. */
    public String describe() {
      String place = place();
      return switch (scope) {
        case TABLES -> "the tables of " + place;
        case NAMESPACES -> namespace.isEmpty() ? place : "the namespaces in " + place;
        case BOTH -> place;
      };
    }

    /** Whether the tables of that namespace are within it. */
    boolean reaches(List<String> home) {
      return startsWith(home, namespace)
          && scope != (home.size() == namespace.size() ? Scope.NAMESPACES : Scope.TABLES);
    }
  }

  /** In order of name. */
  public List<TableName> matching(TableFilter wanted) {
    return tables.stream()
        .filter(name -> wanted.matches(name.key()))
        .sorted(Comparator.comparing(TableName::key))
        .toList();
  }

  /** Whether no blind spot reaches the tables of the namespace. */
  public boolean canSee(List<String> namespace) {
    return blindSpots.stream().noneMatch(spot -> spot.reaches(namespace));
  }

  /**
   * With these tables in place of what those namespaces had. It is this one if they are the same.
   */
  public Listing with(Set<List<String>> namespaces, Set<TableName> theirTables) {
    Predicate<TableName> gone =
        table -> namespaces.contains(table.namespace()) && !theirTables.contains(table);
    if (tables.containsAll(theirTables) && tables.stream().noneMatch(gone)) {
      return this;
    }
    Set<TableName> merged = new LinkedHashSet<>(tables);
    merged.removeIf(gone);
    merged.addAll(theirTables);
    return new Listing(merged, blindSpots, named);
  }

  /** Whether this listing is evidence that there is no such table. */
  public boolean lacks(TableName table) {
    return !tables.contains(table) && blindSpots.stream().noneMatch(spot -> hides(spot, table));
  }

  /** Whether a blind spot, of this listing or an earlier one, hides the table. */
  public boolean hides(BlindSpot spot, TableName table) {
    return spot.reaches(table.namespace()) && !isNamedBelow(spot, table.parts());
  }

  /** Whether one blind spot hides all that the other does. */
  public boolean covers(BlindSpot outer, BlindSpot inner) {
    return outer.namespace().equals(inner.namespace())
        ? outer.scope() == Scope.BOTH || outer.scope() == inner.scope()
        : outer.reaches(inner.namespace()) && !isNamedBelow(outer, inner.namespace());
  }

  private boolean isNamedBelow(BlindSpot spot, List<String> parts) {
    for (int depth = spot.namespace().size() + 1; depth <= parts.size(); depth++) {
      if (named.contains(parts.subList(0, depth))) {
        return true;
      }
    }
    return false;
  }

  static boolean startsWith(List<String> parts, List<String> prefix) {
    return parts.size() >= prefix.size() && parts.subList(0, prefix.size()).equals(prefix);
  }
}
