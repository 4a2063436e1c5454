package dev.bergwatch.connectors.catalog;

import java.util.List;
import java.util.Set;

/**
 * The tables of a catalog, as far as they could be listed.
 *
 * @param tables those in every namespace that was looked into, matching or not
 * @param blindSpots what could not be listed; nothing is known of the tables there
 */
public record Listing(Set<TableName> tables, List<BlindSpot> blindSpots) {

  /**
   * A namespace that could not be listed.
   *
   * @param onlyNested true when its own tables were listed, but not the namespaces inside it
   */
  public record BlindSpot(List<String> namespace, boolean onlyNested, String cause) {

    public boolean hides(TableName table) {
      List<String> home = table.namespace();
      return home.size() >= namespace.size() + (onlyNested ? 1 : 0)
          && home.subList(0, namespace.size()).equals(namespace);
    }
  }

  /** Whether this listing is evidence that there is no such table. */
  public boolean lacks(TableName table) {
    return !tables.contains(table) && blindSpots.stream().noneMatch(spot -> spot.hides(table));
  }
}
