package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.catalog.Listing.BlindSpot;
import dev.bergwatch.connectors.catalog.Listing.Scope;
import dev.bergwatch.connectors.storage.Failures;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.jspecify.annotations.Nullable;

/** Collects the tables under namespaces, and notes what it could not list. */
final class NamespaceWalk {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_NAMESPACES = 100_000;

  private final String name;
  private final Catalog catalog;
  private final Function<Namespace, List<TableIdentifier>> contents;
  private final Predicate<String> worthListing;
  private final Set<TableName> tables = new LinkedHashSet<>();
  private final List<BlindSpot> blindSpots = new ArrayList<>();
  private final Set<List<String>> visited = new HashSet<>();
  private final Set<List<String>> childrenUnknown = new HashSet<>();
  private boolean answered;

  /**
   * @param contents lists one namespace's tables, or its views
   */
  NamespaceWalk(
      String name,
      Catalog catalog,
      Function<Namespace, List<TableIdentifier>> contents,
      Predicate<String> worthListing) {
    this.contents = contents;
    this.name = name;
    this.catalog = catalog;
    this.worthListing = worthListing;
  }

  /** Walks the whole catalog. Returns why its top level could not be listed, if it could not. */
  @Nullable RuntimeException visitRoot() {
    List<String> root = List.of();
    if (!(catalog instanceof SupportsNamespaces namespaces)) {
      RuntimeException failure = addTables(root);
      if (failure != null) {
        throw failure;
      }
      return null;
    }
    List<Namespace> top = new ArrayList<>();
    RuntimeException failure = ask(namespaces::listNamespaces, Namespace.class, top::add);
    if (failure != null) {
      childrenUnknown.add(root);
      addBlindSpot(root, Scope.NAMESPACES, failure);
    }
    visitChildren(root, top);
    return failure;
  }

  /**
   * Walks a namespace, unless that is done or it holds nothing wanted.
   *
   * @param expected given why its tables could not be listed, true if that leaves no blind spot
   * @return why its own tables could not be listed, if they could not
   */
  @Nullable RuntimeException visit(List<String> namespace, Predicate<RuntimeException> expected) {
    if (namespace.size() > MAX_DEPTH
        || !worthListing.test(name + "." + String.join(".", namespace) + ".")
        || !visited.add(namespace)) {
      return null;
    }
    RuntimeException ofTables = addTables(namespace);
    if (ofTables != null && expected.test(ofTables)) {
      visited.remove(namespace);
      return ofTables;
    }
    List<Namespace> children = new ArrayList<>();
    RuntimeException ofChildren =
        ask(
            () -> ((SupportsNamespaces) catalog).listNamespaces(toNamespace(namespace)),
            Namespace.class,
            children::add);
    if (ofChildren != null) {
      childrenUnknown.add(namespace);
    }
    if (ofTables != null) {
      addBlindSpot(namespace, ofChildren == null ? Scope.TABLES : Scope.BOTH, ofTables);
    } else if (ofChildren != null && !refusesNesting(ofChildren)) {
      addBlindSpot(namespace, Scope.NAMESPACES, ofChildren);
    }
    visitChildren(namespace, children);
    return ofTables;
  }

  /** Whether the walk may have missed the namespace, for want of a listing above it. */
  boolean mayHaveMissed(List<String> namespace) {
    for (int depth = namespace.size(); depth >= 0; depth--) {
      List<String> level = namespace.subList(0, depth);
      if (depth == 0 || visited.contains(level)) {
        return depth < namespace.size() && childrenUnknown.contains(level);
      }
    }
    return false;
  }

  /** Whether the catalog has given any list at all. */
  boolean wasAnswered() {
    return answered;
  }

  Set<TableName> tables() {
    return tables;
  }

  List<BlindSpot> blindSpots() {
    return blindSpots;
  }

  /** A listing that is interrupted ends; it does not go on with a blind spot. */
  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The listing was interrupted");
    }
  }

  private void visitChildren(List<String> parent, List<Namespace> children) {
    for (Namespace child : children) {
      if (visited.size() >= MAX_NAMESPACES) {
        String cause = "The catalog has more than " + MAX_NAMESPACES + " namespaces";
        blindSpots.add(new BlindSpot(parent, Scope.NAMESPACES, cause));
        return;
      }
      // A catalog without nesting may ignore the parent, and repeat the top level.
      List<String> levels = List.of(child.levels());
      if (levels.size() > parent.size() && Listing.startsWith(levels, parent)) {
        // Not even "no such namespace" is expected: a proxy's 404 looks the same.
        visit(levels, failure -> false);
      }
    }
  }

  private @Nullable RuntimeException addTables(List<String> namespace) {
    return ask(
        () -> contents.apply(toNamespace(namespace)),
        TableIdentifier.class,
        table -> tables.add(TableName.of(name, table)));
  }

  /** Hands over the names that a request gives, and returns why they are not all, if so. */
  private <T> @Nullable RuntimeException ask(
      Supplier<List<T>> request, Class<T> type, Consumer<T> found) {
    stopIfInterrupted();
    try {
      request.get().forEach(found);
      answered = true;
      return null;
    } catch (RestPages.Incomplete e) {
      stopIfInterrupted();
      e.names().forEach(name -> found.accept(type.cast(name)));
      answered = true;
      return e;
    } catch (RuntimeException e) {
      stopIfInterrupted();
      return e;
    }
  }

  private void addBlindSpot(List<String> namespace, Scope scope, RuntimeException cause) {
    blindSpots.add(new BlindSpot(namespace, scope, Failures.describe(cause)));
  }

  private static boolean refusesNesting(RuntimeException failure) {
    return failure instanceof UnsupportedOperationException
        || failure instanceof BadRequestException;
  }

  private static Namespace toNamespace(List<String> levels) {
    return Namespace.of(levels.toArray(String[]::new));
  }
}
