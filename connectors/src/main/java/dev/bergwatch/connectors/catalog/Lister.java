package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.catalog.Listing.BlindSpot;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.policy.Glob;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.jspecify.annotations.Nullable;

/**
 * Lists a catalog once: from the top, and then by name for what {@code include} spells out under a
 * level that could not be listed.
 */
final class Lister {
  private final String catalog;
  private final Poller poller;
  private final NamespaceWalk walk;
  private final Map<TableName, String> tokens;
  private final Set<List<String>> named = new HashSet<>();

  /** For each glob, how many levels down it is known what the glob matches. */
  private final Map<IncludedName, Integer> depths = new HashMap<>();

  private @Nullable NotAuthorizedException refusal;
  private boolean anyFound;
  private boolean anyAbsent;

  private Lister(String catalog, Poller poller, NamespaceWalk walk, Map<TableName, String> tokens) {
    this.tokens = tokens;
    this.catalog = catalog;
    this.poller = poller;
    this.walk = walk;
  }

  /** The tokens are kept from one listing to the next, so that no idle table is loaded twice. */
  static Listing list(
      String catalog,
      Poller poller,
      Predicate<String> worthListing,
      List<Glob> include,
      Map<TableName, String> tokens) {
    NamespaceWalk walk =
        new NamespaceWalk(catalog, poller.catalog(), poller.catalog()::listTables, worthListing);
    return new Lister(catalog, poller, walk, tokens).list(include, true);
  }

  /** A view is found only in a namespace that can be listed. */
  static Listing listViews(
      String catalog, Poller poller, Predicate<String> worthListing, List<Glob> include) {
    NamespaceWalk walk =
        new NamespaceWalk(catalog, poller.catalog(), poller.views()::listViews, worthListing);
    return new Lister(catalog, poller, walk, Map.of()).list(include, false);
  }

  private Listing list(List<Glob> include, boolean loadsNamedTables) {
    RuntimeException atRoot = walk.visitRoot();
    List<IncludedName> names =
        include.stream().map(glob -> IncludedName.of(catalog, glob)).toList();
    names.forEach(this::findNamespace);
    if (loadsNamedTables) {
      names.stream().filter(IncludedName::isTable).forEach(this::findTable);
    }
    // A proxy that answers 404 to everything says nothing about any name.
    boolean answered =
        walk.wasAnswered()
            || anyFound
            || (anyAbsent && !(atRoot instanceof NoSuchNamespaceException));
    if (atRoot != null && !answered) {
      throw refusal == null ? atRoot : refusal;
    }
    return new Listing(
        walk.tables(), walk.blindSpots().stream().filter(this::mayHideAMatch).toList(), named);
  }

  private void findNamespace(IncludedName name) {
    List<String> plain = name.namespace();
    depths.put(name, plain.size());
    if (plain.isEmpty()) {
      return;
    }
    named.add(plain);
    if (!walk.mayHaveMissed(plain)) {
      return;
    }
    RuntimeException failure = walk.visit(plain, NoSuchNamespaceException.class::isInstance);
    if (failure == null) {
      return;
    }
    note(failure);
    for (List<String> dotted : IncludedName.spellings(plain)) {
      // These are guesses, so their failures mean nothing.
      if (!dotted.equals(plain) && walk.mayHaveMissed(dotted)) {
        walk.visit(dotted, guessed -> true);
      }
    }
  }

  private void findTable(IncludedName name) {
    List<TableName> spellings =
        IncludedName.spellings(name.words()).stream()
            .filter(parts -> parts.size() > 1)
            .map(parts -> new TableName(catalog, parts))
            .toList();
    if (spellings.stream().noneMatch(walk.tables()::contains)) {
      Listing walked = new Listing(walk.tables(), walk.blindSpots());
      boolean known = true;
      for (TableName table : spellings) {
        if (!walked.lacks(table)) {
          known &= load(table);
        }
        if (walk.tables().contains(table)) {
          known = true;
          break;
        }
      }
      if (!known) {
        return;
      }
    }
    named.add(name.words());
    depths.put(name, name.words().size());
  }

  /** Adds the table if it exists. False if the catalog does not say whether it does. */
  private boolean load(TableName table) {
    NamespaceWalk.stopIfInterrupted();
    try {
      Poll poll = poller.poll(table, tokens.get(table));
      if (poll instanceof Poll.Found found && found.token() != null) {
        tokens.put(table, found.token());
      }
      if (poll instanceof Poll.Missing) {
        anyAbsent = true;
        return true;
      }
    } catch (LostFileException | SetupException unreadable) {
      // It exists, and its reader will report what is wrong with it.
    } catch (RuntimeException e) {
      NamespaceWalk.stopIfInterrupted();
      note(e);
      return isAbsence(e);
    }
    anyFound = true;
    walk.tables().add(table);
    return true;
  }

  private void note(RuntimeException failure) {
    anyAbsent |= isAbsence(failure);
    if (failure instanceof NotAuthorizedException refused) {
      refusal = refused;
    }
  }

  /** A role that may see just what {@code include} names misses nothing, and needs no warning. */
  private boolean mayHideAMatch(BlindSpot spot) {
    String prefix = new TableName(catalog, spot.namespace()).key();
    String under = spot.namespace().isEmpty() ? prefix : prefix + ".";
    return depths.isEmpty()
        || depths.entrySet().stream()
            .filter(glob -> glob.getKey().glob().mayMatchUnder(under))
            .anyMatch(
                glob -> !glob.getKey().isAnchored() || glob.getValue() <= spot.namespace().size());
  }

  private static boolean isAbsence(RuntimeException failure) {
    return failure instanceof NoSuchTableException || failure instanceof NoSuchNamespaceException;
  }
}
