package dev.bergwatch.connectors.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.connectors.tail.Predecessor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one listing means: which tables were renamed, which dropped and which are new.
 *
 * <p>A name changes hands only after its last holder's last event is acknowledged, and whatever is
 * in doubt waits for a later listing.
 */
public final class Reconciler {
  /** How much longer a drop waits while a name that might be the table's cannot be read. */
  public static final int PATIENCE_IN_DOUBT = 10;

  /**
   * Each holds a schema. A name that is taken after this many others were left has no predecessor.
   */
  private static final int MAX_TOMBSTONES = 256;

  /** A table dropped this soon after another took its former name was only set aside. */
  private static final long SET_ASIDE_MS = Duration.ofHours(1).toMillis();

  private final CatalogObservation observation;
  private final TableRegistry registry;
  private final DiscoveryMemory memory;
  private final long nowMs;
  private final long patienceMs;
  private final List<TrackedTable> changed = new ArrayList<>();
  private final Set<TableName> spentTombstones = new HashSet<>();

  /** By present name, and by the old one while a rename is still to go out under it. */
  private final Map<TableName, TrackedTable> holders = new HashMap<>();

  private final Map<String, List<TrackedTable>> byUuid = new HashMap<>();

  /** The new names of absent tables, by table id. */
  private final Map<String, TableName> moves = new HashMap<>();

  private boolean dropAwaitsListing;

  private Reconciler(CatalogObservation observation, long nowMs, long patienceMs) {
    this.observation = observation;
    this.registry = observation.registry();
    this.memory = observation.memory();
    this.nowMs = nowMs;
    this.patienceMs = patienceMs;
    for (TrackedTable table : registry.tables()) {
      Optional.ofNullable(table.vacating()).ifPresent(name -> holders.putIfAbsent(name, table));
      holders.put(table.name(), table);
      Optional.ofNullable(table.uuid())
          .ifPresent(
              uuid ->
                  byUuid
                      .computeIfAbsent(uuid.toLowerCase(Locale.ROOT), key -> new ArrayList<>())
                      .add(table));
    }
  }

  /**
   * Judges a complete observation. The registry is only read.
   *
   * @param patience how long a table must be absent to count as dropped
   */
  public static RegistryUpdate reconcile(
      CatalogObservation observation, long nowMs, Duration patience) {
    return new Reconciler(observation, nowMs, patience.toMillis()).reconcile();
  }

  private RegistryUpdate reconcile() {
    Set<TableName> untracked = observation.untracked();
    List<TrackedTable> absent = registry.tables().stream().filter(observation::isAbsent).toList();
    boolean allAccounted = !observation.anyUnaccounted() && absent.isEmpty();
    Stream<TableName> candidates =
        absent.isEmpty()
            ? untracked.stream()
            : Stream.concat(untracked.stream(), observation.unsearched());
    int unloaded = (int) candidates.filter(name -> observation.at(name) == null).count();

    renameOrDrop(absent, unloaded == 0);
    registry.tables().stream()
        .filter(observation::isNoTable)
        .forEach(table -> changed.add(table.directed(new LifecycleChange.Released(), nowMs)));

    ListingHistory history =
        registry
            .history()
            .after(observation.listing(), observation.scope().fingerprint(), untracked);
    List<TableName> besideUnreadable = untracked.stream().filter(this::hasUnreadableTwin).toList();
    Set<TableName> longBeside = memory.waitedOut(besideUnreadable, nowMs, patienceMs);
    List<Cursor> admitted =
        untracked.stream()
            .filter(name -> isAdmissible(name, allAccounted, longBeside.contains(name)))
            .map(name -> admit(name, history.isNew(name)))
            .toList();

    trimTombstones();
    rememberSearched(allAccounted);
    memory.countHidden(
        ids(registry.tables().stream().filter(observation::isHidden)), nowMs, patienceMs);
    observation.rememberFailedLoads(history, nowMs);
    List<TrackedTable> unlisted =
        registry.tables().stream().filter(observation::needsListing).toList();
    return new RegistryUpdate(
        changed,
        admitted,
        spentTombstones,
        history.visited(admitted.stream().map(Cursor::name).toList()),
        ids(registry.tables().stream().filter(observation::isUnexplained)),
        Stream.concat(absent.stream(), unlisted.stream())
            .map(table -> table.name().namespace())
            .collect(Collectors.toSet()),
        dropAwaitsListing,
        unloaded,
        !absent.isEmpty(),
        unloaded > 0
            || !unlisted.isEmpty()
            || observation.failedBeforeAbsence().findAny().isPresent()
            || absent.stream().anyMatch(table -> absenceOf(table).isRecent(nowMs, patienceMs)),
        absent.isEmpty()
            && unlisted.isEmpty()
            && besideUnreadable.isEmpty()
            && unloaded == 0
            && registry.directives().isEmpty());
  }

  private void renameOrDrop(List<TrackedTable> absent, boolean allLoaded) {
    findMoves(absent);
    memory.keepFirstNames(ids(registry.tables().stream().filter(table -> justLeft(table) != null)));
    memory.countAbsences(ids(absent.stream()), moves.keySet(), observation.anyUnreadable(), nowMs);
    long checkedMs = observation.checkedMs();
    for (TrackedTable table : absent) {
      TableName target = moves.get(table.id());
      if (target != null) {
        rename(table, target);
      } else if (allLoaded && absenceOf(table).isConfirmed(nowMs, patienceMs, checkedMs)) {
        drop(table);
      }
    }
  }

  /** It may have moved to any namespace, so the last word is with a listing of them all. */
  private void drop(TrackedTable table) {
    if (observation.isWhole()) {
      changed.add(table.directed(new LifecycleChange.Dropped(successorOf(table)), nowMs));
    } else {
      dropAwaitsListing = true;
    }
  }

  private Absence absenceOf(TrackedTable table) {
    return requireNonNull(memory.absenceOf(table));
  }

  /**
   * The oldest go first. Those that a listed table is waiting for are kept whatever their number.
   */
  private void trimTombstones() {
    registry.tombstones().keySet().stream()
        .filter(
            name ->
                !observation.listing().tables().contains(name)
                    || !observation.scope().matches().test(name))
        .limit(Math.max(0, registry.tombstones().size() - spentTombstones.size() - MAX_TOMBSTONES))
        .forEach(spentTombstones::add);
  }

  private @Nullable NameTombstone takeTombstone(TableName name) {
    NameTombstone tombstone = registry.tombstones().get(name);
    return tombstone != null && spentTombstones.add(name) ? tombstone : null;
  }

  /** While no table is missing, no unwatched name can be its new one. */
  private void rememberSearched(boolean allAccounted) {
    Set<TableName> cleared = observation.unwatched();
    cleared.removeIf(
        name -> !allAccounted && !memory.isSearched(name) && observation.at(name) == null);
    memory.searched(cleared);
  }

  /** A table has moved to a name that shows its UUID, unless that is its second registration. */
  private void findMoves(List<TrackedTable> absent) {
    Map<String, List<TableName>> seen = observation.namesByUuid();
    Set<TableName> claimed = new HashSet<>();
    for (TrackedTable table : absent) {
      List<TableName> names =
          table.uuid() == null
              ? List.of()
              : seen.getOrDefault(table.uuid().toLowerCase(Locale.ROOT), List.of());
      for (TableName name : names) {
        TrackedTable holder = holders.get(name);
        boolean free =
            holder == null || holder.isNot(observation.at(name)) || holder.outstanding() != null;
        if (free && claimed.add(name)) {
          moves.put(table.id(), name);
          break;
        }
      }
    }
  }

  private void rename(TrackedTable table, TableName to) {
    TrackedTable holder = holders.get(to);
    Predecessor predecessor;
    if (holder == null) {
      predecessor = predecessorOf(takeTombstone(to), table.uuid());
    } else if (isInCycle(table)) {
      // Tables that trade names would wait for each other for ever.
      LoadResult.Seen elsewhere =
          (LoadResult.Seen) requireNonNull(observation.at(moves.get(holder.id())));
      predecessor = new Predecessor(holder.uuid(), elsewhere.schemaJson());
    } else {
      return;
    }
    Optional.ofNullable(justLeft(table)).ifPresent(left -> memory.renamedAgain(table, left));
    changed.add(
        table.directed(
            new LifecycleChange.Renamed(to, observation.scope().matches().test(to), predecessor),
            nowMs));
  }

  private boolean isInCycle(TrackedTable table) {
    TrackedTable next = table;
    for (int steps = 0; next != null && steps < moves.size(); steps++) {
      next = holders.get(moves.get(next.id()));
      if (table.equals(next)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable String successorOf(TrackedTable table) {
    for (LoadResult there :
        Arrays.asList(observation.at(table.name()), observation.at(justLeft(table)))) {
      if (there instanceof LoadResult.Seen seen && table.isNot(seen)) {
        return seen.uuid();
      }
    }
    // To exchange two names through a third renames the old table twice.
    TrackedTable heir = holders.get(memory.firstNameOf(table));
    return heir == null || observation.isAbsent(heir) ? null : heir.uuid();
  }

  private @Nullable TableName justLeft(TrackedTable table) {
    return nowMs - table.renamedAtMs() < SET_ASIDE_MS ? table.formerName() : null;
  }

  private boolean isAdmissible(TableName name, boolean allAccounted, boolean twinExcused) {
    LoadResult load = observation.at(name);
    if (holders.containsKey(name) || moves.containsValue(name)) {
      return false;
    }
    // An unreadable table is admitted so that its failure is reported, unless it may be a renamed
    // one.
    return load instanceof LoadResult.Unreadable
        ? allAccounted && !memory.failedLoads().isNoTable(name)
        : load instanceof LoadResult.Seen
            && twinsOf(name)
                .allMatch(
                    twin ->
                        (twin.outstanding() == null && twin.is(observation.at(twin.name())))
                            || (twinExcused && observation.isUnreadableInPlace(twin)));
  }

  /** Registering an older file under a new name is how a table with a broken head is rescued. */
  private boolean hasUnreadableTwin(TableName name) {
    return twinsOf(name).anyMatch(observation::isUnreadableInPlace);
  }

  /** The tracked tables with the UUID that was seen under this name. */
  private Stream<TrackedTable> twinsOf(TableName name) {
    return byUuid.getOrDefault(CatalogObservation.uuidOf(observation.at(name)), List.of()).stream();
  }

  private Cursor admit(TableName name, boolean created) {
    LoadResult.Seen seen = observation.at(name) instanceof LoadResult.Seen found ? found : null;
    String uuid = seen == null ? null : seen.uuid();
    NameTombstone tombstone = takeTombstone(name);
    Predecessor predecessor = predecessorOf(tombstone, uuid);
    // A table that returns to a name must not repeat the ids of its first life.
    int generation = tombstone == null ? 0 : tombstone.generation() + 1;
    while (registry.tracks(name.tableId(uuid, generation))) {
      generation++;
    }
    String id = name.tableId(uuid, generation);
    changed.add(new TrackedTable(id, generation, name, uuid, null, 0, 0, null));
    Origin origin = new Origin(created, nowMs, seen == null ? null : seen.head(), predecessor);
    return Cursor.before(id, name, uuid, origin);
  }

  /** A table that returns to its own name replaces nothing. */
  private static @Nullable Predecessor predecessorOf(
      @Nullable NameTombstone tombstone, @Nullable String uuid) {
    return tombstone == null || Objects.equals(tombstone.holder().uuid(), uuid)
        ? null
        : tombstone.holder();
  }

  private static Set<String> ids(Stream<TrackedTable> tables) {
    return tables.map(TrackedTable::id).collect(Collectors.toSet());
  }
}
