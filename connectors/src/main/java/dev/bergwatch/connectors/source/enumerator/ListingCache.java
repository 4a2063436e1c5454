package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.lifecycle.KnownNames;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A catalog's last listing. A round of discovery lists again only the namespaces that it has a
 * question about. Immutable.
 *
 * @param namespaces those that had tables at the last whole listing. A message's word for any other
 *     is never sent to the catalog, which might take it for another spelling of one of these.
 */
record ListingCache(KnownNames names, Set<List<String>> namespaces) {
  /** For more namespaces than this, the whole catalog is listed. */
  private static final int MAX_LISTED_ALONE = 20;

  static ListingCache ofWhole(Listing listing) {
    return new ListingCache(
        new KnownNames(listing, null),
        listing.tables().stream().map(TableName::namespace).collect(Collectors.toSet()));
  }

  Listing listing() {
    return names.listing();
  }

  boolean canListAlone(Set<List<String>> wanted) {
    return wanted.size() <= MAX_LISTED_ALONE
        && !wanted.contains(EarlyListings.WHOLE_CATALOG)
        && wanted.stream().allMatch(listing()::canSee);
  }

  /** It blocks. Empty if one of them cannot be listed, which a whole listing will explain. */
  Optional<ListingCache> refreshed(
      Set<List<String>> wanted, CatalogClient client, Runnable onProgress) {
    Set<TableName> tables = new LinkedHashSet<>();
    try {
      for (List<String> namespace : wanted) {
        onProgress.run();
        tables.addAll(client.listTables(namespace));
      }
    } catch (RuntimeException e) {
      return Optional.empty();
    }
    return Optional.of(
        new ListingCache(new KnownNames(listing().with(wanted, tables), wanted), namespaces));
  }

  /** About what it cost: a whole listing asks each namespace for its tables and its namespaces. */
  int requests() {
    Set<List<String>> fresh = names.fresh();
    return fresh == null ? 1 + 2 * namespaces.size() : fresh.size();
  }
}
