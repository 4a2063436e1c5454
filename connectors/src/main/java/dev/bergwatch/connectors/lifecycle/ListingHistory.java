package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What earlier listings under the same globs have shown, and so whether a name is new.
 *
 * @param selection the fingerprint of those globs; empty before the first listing
 * @param neverListed the places that none of them could see
 * @param unvisited names that were there when their place was first listed, and are not tracked yet
 */
record ListingHistory(
    String selection, List<Listing.BlindSpot> neverListed, Set<TableName> unvisited) {
  static final ListingHistory NONE = new ListingHistory("", List.of(), Set.of());

  /** After one more listing, which held these matching names that no table is tracked under. */
  ListingHistory after(Listing listing, String fingerprint, Set<TableName> untracked) {
    if (!selection.equals(fingerprint)) {
      return new ListingHistory(
          fingerprint, withoutCauses(listing.blindSpots().stream()), untracked);
    }
    Set<TableName> old = new HashSet<>(unvisited);
    old.removeIf(
        name ->
            listing.lacks(name) || (listing.tables().contains(name) && !untracked.contains(name)));
    untracked.stream()
        .filter(name -> neverListed.stream().anyMatch(spot -> listing.hides(spot, name)))
        .forEach(old::add);
    Stream<Listing.BlindSpot> stillBlind =
        Stream.concat(
            within(listing, listing.blindSpots(), neverListed),
            within(listing, neverListed, listing.blindSpots()));
    return new ListingHistory(selection, withoutCauses(stillBlind), old);
  }

  ListingHistory visited(Collection<TableName> names) {
    Set<TableName> rest = new HashSet<>(unvisited);
    names.forEach(rest::remove);
    return new ListingHistory(selection, neverListed, rest);
  }

  boolean isNew(TableName name) {
    return !unvisited.contains(name);
  }

  private static Stream<Listing.BlindSpot> within(
      Listing listing, List<Listing.BlindSpot> spots, List<Listing.BlindSpot> others) {
    return spots.stream()
        .filter(spot -> others.stream().anyMatch(other -> listing.covers(other, spot)));
  }

  private static List<Listing.BlindSpot> withoutCauses(Stream<Listing.BlindSpot> spots) {
    return spots
        .map(spot -> new Listing.BlindSpot(spot.namespace(), spot.scope(), ""))
        .distinct()
        .toList();
  }
}
