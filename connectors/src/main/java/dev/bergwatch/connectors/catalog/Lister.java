package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Failures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.BadRequestException;

/** Walks a catalog's namespaces once. */
final class Lister {
  private static final int MAX_DEPTH = 32;

  private final String name;
  private final Catalog catalog;
  private final Predicate<String> worthListing;
  private final Set<TableName> tables = new LinkedHashSet<>();
  private final List<Listing.BlindSpot> blindSpots = new ArrayList<>();

  private Lister(String name, Catalog catalog, Predicate<String> worthListing) {
    this.name = name;
    this.catalog = catalog;
    this.worthListing = worthListing;
  }

  static Listing list(String name, Catalog catalog, Predicate<String> worthListing) {
    Lister lister = new Lister(name, catalog, worthListing);
    if (catalog instanceof SupportsNamespaces namespaces) {
      namespaces.listNamespaces().forEach(namespace -> lister.visit(namespaces, namespace));
    } else {
      lister.addTables(Namespace.empty());
    }
    return new Listing(lister.tables, lister.blindSpots);
  }

  private void visit(SupportsNamespaces namespaces, Namespace namespace) {
    if (namespace.length() > MAX_DEPTH || !worthListing.test(name + "." + namespace + ".")) {
      return;
    }
    boolean listed = false;
    try {
      addTables(namespace);
      listed = true;
      children(namespaces, namespace).forEach(child -> visit(namespaces, child));
    } catch (RuntimeException e) {
      // Even "no such namespace": a proxy's 404 looks the same, and its parent has just listed it.
      blindSpots.add(
          new Listing.BlindSpot(List.of(namespace.levels()), listed, Failures.describe(e)));
    }
  }

  private void addTables(Namespace namespace) {
    catalog.listTables(namespace).forEach(table -> tables.add(TableName.of(name, table)));
  }

  /**
   * Catalogs without nesting refuse the question, or ignore the parent and repeat the top level.
   */
  private static List<Namespace> children(SupportsNamespaces namespaces, Namespace parent) {
    try {
      return namespaces.listNamespaces(parent).stream()
          .filter(
              child ->
                  child.length() > parent.length()
                      && Arrays.equals(
                          child.levels(), 0, parent.length(), parent.levels(), 0, parent.length()))
          .toList();
    } catch (UnsupportedOperationException | BadRequestException e) {
      return List.of();
    }
  }
}
