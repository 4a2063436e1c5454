package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One listing, and the loads that it takes to make sense of it. */
public final class CatalogObservation {
  /** How many names that did not load are tried in one round for a table that has left its own. */
  private static final int MAX_FAILED_NAMES = 200;

  /** How many unwatched names are searched in one round for a table that has left its own. */
  private static final int MAX_UNWATCHED_NAMES = 200;

  private final TableRegistry registry;
  private final DiscoveryMemory memory;
  private final WatchScope scope;
  private final KnownNames known;
  private final Listing listing;
  private final int maxNewNames;
  private final Set<TableName> untracked;
  private final ReaderFindings readers;
  private final Map<TableName, LoadResult> loads = new HashMap<>();
  private final SortedMap<String, TableName> unwatched = new TreeMap<>();

  /**
   * @param maxNewNames more than this wait for the next round, so that the first ones get going
   */
  public CatalogObservation(
      TableRegistry registry,
      DiscoveryMemory memory,
      WatchScope scope,
      KnownNames known,
      ReaderFindings readers,
      int maxNewNames) {
    this.registry = registry;
    this.memory = memory;
    this.scope = scope;
    this.known = known;
    this.listing = known.listing();
    this.maxNewNames = maxNewNames;
    this.readers = readers;
    Set<TableName> outside =
        listing.tables().stream().filter(scope.matches().negate()).collect(Collectors.toSet());
    outside.forEach(name -> unwatched.put(name.key(), name));
    this.untracked = new LinkedHashSet<>(listing.tables());
    registry.tables().forEach(table -> untracked.remove(table.name()));
    outside.forEach(untracked::remove);
    memory.failedLoads().retain(remembered());
  }

  /**
   * The names to load next. Their results can ask for more; when there are none, it is complete.
   */
  public Set<TableName> namesToLoad() {
    Set<TableName> names = new LinkedHashSet<>();
    // Names that were there from the start come last, so a new table does not queue behind them.
    untracked().stream()
        .filter(name -> memory.failedLoads().lastResult(name) == null)
        .sorted(Comparator.comparing(name -> !registry.history().isNew(name)))
        .limit(maxNewNames)
        .forEach(names::add);
    memory.failedLoads().due().forEach(names::add);
    Set<String> uuidsSeen = new HashSet<>();
    loads.values().forEach(load -> uuidsSeen.add(uuidOf(load)));
    uuidsSeen.remove("");
    boolean anyAbsent = false;
    for (TrackedTable table : registry.tables()) {
      if (isSuspect(table)
          || (table.uuid() != null && uuidsSeen.contains(table.uuid().toLowerCase(Locale.ROOT)))) {
        names.add(table.name());
      }
      if (isAbsent(table)) {
        anyAbsent = true;
        // A backup's name is used again and again, so having been there before does not clear it.
        unwatchedStartingWith(table.name().key()).forEach(names::add);
        Optional.ofNullable(table.formerName())
            .filter(listing.tables()::contains)
            .ifPresent(names::add);
      }
    }
    if (anyAbsent) {
      // It may be under a name whose holder is being seen off, or has not been polled since.
      long absentMs = memory.latestAbsenceMs(readers.othersCheckedMs());
      registry.tables().stream()
          .filter(
              table ->
                  table.outstanding() != null
                      || readers.oldestChecksMs().getOrDefault(table.id(), Long.MAX_VALUE)
                          <= absentMs)
          .forEach(table -> names.add(table.name()));
      unsearched().limit(MAX_UNWATCHED_NAMES).forEach(names::add);
      // A migration renames an Iceberg table onto the name that another kind of table has just
      // left.
      failedBeforeAbsence().limit(MAX_FAILED_NAMES).forEach(names::add);
    }
    names.removeAll(loads.keySet());
    return names;
  }

  public void add(TableName name, LoadResult result) {
    loads.put(name, result);
  }

  TableRegistry registry() {
    return registry;
  }

  DiscoveryMemory memory() {
    return memory;
  }

  WatchScope scope() {
    return scope;
  }

  Listing listing() {
    return listing;
  }

  /** Whether every namespace was listed just now. */
  boolean isWhole() {
    return known.isWhole();
  }

  /** It does not load, and its namespace has not been listed since. */
  boolean needsListing(TrackedTable table) {
    return loads.get(table.name()) instanceof LoadResult.Missing && !known.isFresh(table.name());
  }

  /** What this round's load showed or, for a name that failed earlier, that one. */
  @Nullable LoadResult at(@Nullable TableName name) {
    return loads.containsKey(name) ? loads.get(name) : memory.failedLoads().lastResult(name);
  }

  /** For the listings to come. It is the last use of this one's loads. */
  void rememberFailedLoads(ListingHistory history, long nowMs) {
    for (TableName name : remembered()) {
      LoadResult result = loads.get(name);
      if (result != null) {
        memory.failedLoads().record(name, result, history.isNew(name), nowMs);
      }
    }
  }

  /** The names that did not load, and may since have become an absent table's. */
  Stream<TableName> failedBeforeAbsence() {
    return memory.failedLoads().untriedSince(memory.latestAbsenceMs(Long.MAX_VALUE));
  }

  /** The names where tables were seen, by their UUID in lower case. */
  Map<String, List<TableName>> namesByUuid() {
    return loads.keySet().stream()
        .sorted(Comparator.comparing(TableName::key))
        .collect(Collectors.groupingBy(name -> uuidOf(loads.get(name))));
  }

  /**
   * It takes both a listing and a load to say that nothing is there; another UUID is proof alone.
   */
  boolean isAbsent(TrackedTable table) {
    LoadResult there = at(table.name());
    return table.outstanding() == null
        && (table.isNot(there)
            || (there instanceof LoadResult.Missing && listing.lacks(table.name())));
  }

  /** Its reader cannot find it, and yet nothing shows that it has gone. */
  boolean isUnexplained(TrackedTable table) {
    return readers.notFound().contains(table.id())
        && known.isFresh(table.name())
        && table.outstanding() == null
        && !isAbsent(table)
        && !isNoTable(table)
        && !(at(table.name()) instanceof LoadResult.Seen);
  }

  /** Its name was admitted while it could not be loaded, and turns out to be no Iceberg table. */
  boolean isNoTable(TrackedTable table) {
    return table.uuid() == null
        && table.outstanding() == null
        && readers.neverFound().contains(table.id())
        && at(table.name()) instanceof LoadResult.Missing
        && known.isFresh(table.name())
        && !isAbsent(table);
  }

  /** It is not listed, and no load says what is under its name. */
  boolean isHidden(TrackedTable table) {
    LoadResult there = at(table.name());
    return listing.lacks(table.name())
        && (there instanceof LoadResult.Unreadable || (there == null && memory.isGivenUp(table)));
  }

  /** Listed, matching, and no tracked table's name. */
  Set<TableName> untracked() {
    return untracked;
  }

  Set<TableName> unwatched() {
    return new HashSet<>(unwatched.values());
  }

  /** The unwatched names that may be an absent table's new one. */
  Stream<TableName> unsearched() {
    return unwatched.values().stream().filter(name -> !memory.isSearched(name));
  }

  /** Every name has been polled or loaded since then. */
  long checkedMs() {
    return Math.min(readers.othersCheckedMs(), memory.failedLoads().triedSinceMs(loads.keySet()));
  }

  /** Whether a name that could not be loaded may be hiding an absent table. */
  boolean anyUnreadable() {
    return Stream.concat(loads.keySet().stream(), memory.failedLoads().names().stream())
        .anyMatch(name -> at(name) instanceof LoadResult.Unreadable);
  }

  /** Whether some table is not under its name, or may not be. */
  public boolean anyUnaccounted() {
    return registry.tables().stream().anyMatch(table -> isSuspect(table) && !isPresent(table));
  }

  /** Its name is listed, and nothing says that the name is no longer its own. */
  boolean isUnreadableInPlace(TrackedTable table) {
    return at(table.name()) instanceof LoadResult.Unreadable
        && !isSuspect(table)
        && table.outstanding() == null;
  }

  private boolean isPresent(TrackedTable table) {
    LoadResult there = at(table.name());
    // Listed and yet not found is a fault of the catalog, and no sign of a move.
    return there instanceof LoadResult.Missing
        ? !listing.lacks(table.name())
        : there instanceof LoadResult.Seen && !table.isNot(there);
  }

  private Stream<TableName> unwatchedStartingWith(String prefix) {
    return unwatched.subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
        .limit(MAX_UNWATCHED_NAMES);
  }

  private boolean isSuspect(TrackedTable table) {
    return table.outstanding() == null
        && (readers.notFound().contains(table.id())
            || memory.absenceOf(table) != null
            || (listing.lacks(table.name()) && !memory.isGivenUp(table)));
  }

  /** The names whose failed loads matter: the unwatched ones only while a table is absent. */
  private Set<TableName> remembered() {
    if (!memory.anyAbsence()) {
      return untracked;
    }
    Set<TableName> names = new HashSet<>(untracked);
    names.addAll(unwatched.values());
    return names;
  }

  static String uuidOf(@Nullable LoadResult load) {
    return load instanceof LoadResult.Seen seen && seen.uuid() != null
        ? seen.uuid().toLowerCase(Locale.ROOT)
        : "";
  }
}
