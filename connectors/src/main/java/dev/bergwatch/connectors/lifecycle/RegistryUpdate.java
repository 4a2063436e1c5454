package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import java.util.List;
import java.util.Set;

/**
 * What one listing came to.
 *
 * @param tables those that are new to the registry, or have a new directive
 * @param admitted where each new one begins
 * @param spentTombstones names whose tombstones are no longer needed
 * @param unexplained tables that their readers do not find, though nothing shows that they are gone
 * @param namespaces those to list for the next round, since a table is missing from each
 * @param dropAwaitsListing whether only a listing of the whole catalog is lacking to confirm a drop
 * @param unloaded how many listed names are still to be looked at
 * @param urgent whether a decision waits for nothing but the next few listings
 * @param settled false if another listing may decide more, though the catalog does not change
 */
public record RegistryUpdate(
    List<TrackedTable> tables,
    List<Cursor> admitted,
    Set<TableName> spentTombstones,
    ListingHistory history,
    Set<String> unexplained,
    Set<List<String>> namespaces,
    boolean dropAwaitsListing,
    int unloaded,
    boolean anyAbsent,
    boolean urgent,
    boolean settled) {}
