package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One look at every view of a catalog: what is left to poll, and what has been found. */
final class Round {
  private final long startedMs;
  private final Deque<TableName> toPoll = new ArrayDeque<>();
  private final List<TrackedView> absent = new ArrayList<>();
  private final Map<TableName, String> unexpected = new LinkedHashMap<>();
  private final Set<String> presentUuids = new HashSet<>();
  private final List<String> troubles = new ArrayList<>();
  private Listing listing = new Listing(Set.of(), List.of());
  private boolean anyNewUnread;
  private boolean unfinished;

  Round(long startedMs) {
    this.startedMs = startedMs;
  }

  long startedMs() {
    return startedMs;
  }

  void listed(Listing names, Collection<TableName> wanted) {
    listing = names;
    toPoll.addAll(wanted);
  }

  Listing listing() {
    return listing;
  }

  Deque<TableName> toPoll() {
    return toPoll;
  }

  /** Views that the catalog says are not under their names. */
  List<TrackedView> absent() {
    return absent;
  }

  /** The UUIDs under names that cannot be taken for new views before absences are explained. */
  Map<TableName, String> unexpected() {
    return unexpected;
  }

  /** Those of the views that were found under their names. */
  Set<String> presentUuids() {
    return presentUuids;
  }

  List<String> troubles() {
    return troubles;
  }

  void newNameUnread() {
    anyNewUnread = true;
  }

  boolean anyNewUnread() {
    return anyNewUnread;
  }

  /** Something is left that the next round should not wait for. */
  void leftUnfinished() {
    unfinished = true;
  }

  boolean isUnfinished() {
    return unfinished;
  }
}
