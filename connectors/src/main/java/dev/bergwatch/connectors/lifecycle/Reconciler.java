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
 * <p>A name changes hands only after its last holder's farewell is acknowledged, and whatever is in
 * doubt waits for a later round.
 */
public final class Reconciler {
  private static final int ROUNDS_TO_CONFIRM = 3;

  /** How much longer a drop waits while a name that might be the table's cannot be read. */
  private static final int PATIENCE_IN_DOUBT = 10;

  /** A table dropped this soon after another took its former name was only set aside. */
  private static final long SET_ASIDE_MS = Duration.ofHours(1).toMillis();

  private final CatalogObservation evidence;
  private final TableRegistry registry;
  private final long nowMs;

  /** By present name, and by the old one while a rename is still to go out under it. */
  private final Map<TableName, TrackedTable> holders = new HashMap<>();

  private final Map<String, List<TrackedTable>> byUuid = new HashMap<>();

  /** The new names of absent tables, by table id. */
  private final Map<String, TableName> moves = new HashMap<>();

  private Reconciler(CatalogObservation evidence, long nowMs) {
    this.evidence = evidence;
    this.registry = evidence.registry();
    this.nowMs = nowMs;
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
   * What a round came to.
   *
   * @param admitted where each table that is new to the registry begins
   * @param unexplained displaced tables of which nothing shows that they are gone
   * @param unloaded how many listed names are still to be looked at
   * @param settled false if another round may decide more from the same catalog
   */
  public record Result(
      List<Cursor> admitted, Set<String> unexplained, int unloaded, boolean settled) {}

  /**
   * Applies complete evidence to its registry.
   *
   * @param patience how long a table must be absent to count as dropped
   */
  public static Result decide(CatalogObservation evidence, long nowMs, Duration patience) {
    return new Reconciler(evidence, nowMs).decide(patience.toMillis());
  }

  private Result decide(long patienceMs) {
    Set<TableName> untracked = evidence.untracked();
    registry.cover(
        registry
            .coverage()
            .after(evidence.listing(), evidence.selection().fingerprint(), untracked));
    Set<String> unexplained = ids(registry.tables().stream().filter(evidence::isUnexplained));
    List<TrackedTable> absent = registry.tables().stream().filter(evidence::isAbsent).toList();
    Map<String, TableRegistry.Absence> absences =
        registry.countAbsences(ids(absent.stream()), nowMs);
    findMoves(absent);

    boolean allAccounted = !evidence.anyUnaccounted() && absent.isEmpty();
    Stream<TableName> candidates =
        absent.isEmpty()
            ? untracked.stream()
            : Stream.concat(untracked.stream(), evidence.unsearched());
    int unloaded = (int) candidates.filter(name -> evidence.at(name) == null).count();
    boolean doubt =
        untracked.stream().anyMatch(name -> evidence.at(name) instanceof LoadResult.Unreadable);
    for (TrackedTable table : absent) {
      TableRegistry.Absence absence = requireNonNull(absences.get(table.id()));
      TableName target = moves.get(table.id());
      if (target != null) {
        rename(table, target);
      } else if (unloaded == 0
          && absence.rounds() >= ROUNDS_TO_CONFIRM
          && nowMs - absence.sinceMs() >= patienceMs * (doubt ? PATIENCE_IN_DOUBT : 1)) {
        registry.put(table.directed(new LifecycleChange.Dropped(successorOf(table)), nowMs));
      }
    }

    List<TableName> besideUnreadable = untracked.stream().filter(this::hasUnreadableTwin).toList();
    Set<TableName> longBeside = registry.waitedOut(besideUnreadable, nowMs, patienceMs);
    List<Cursor> admitted = new ArrayList<>();
    untracked.stream()
        .filter(name -> isAdmissible(name, allAccounted, longBeside.contains(name)))
        .forEach(name -> admitted.add(admit(name)));
    registry.cover(registry.coverage().visited(admitted.stream().map(Cursor::name).toList()));
    registry.trimVacancies(
        name ->
            evidence.listing().tables().contains(name)
                && evidence.selection().matches().test(name));
    Set<TableName> cleared = evidence.unwatched();
    if (!allAccounted) {
      cleared.removeIf(name -> !registry.bystanders().contains(name) && evidence.at(name) == null);
    }
    registry.bystanders(cleared);
    return new Result(
        admitted,
        unexplained,
        unloaded,
        absent.isEmpty()
            && besideUnreadable.isEmpty()
            && unloaded == 0
            && registry.directives().isEmpty());
  }

  /** A table has moved to a name that shows its UUID, unless that is its second registration. */
  private void findMoves(List<TrackedTable> absent) {
    Map<String, List<TableName>> seen = evidence.namesByUuid();
    Set<TableName> claimed = new HashSet<>();
    for (TrackedTable table : absent) {
      List<TableName> names =
          table.uuid() == null
              ? List.of()
              : seen.getOrDefault(table.uuid().toLowerCase(Locale.ROOT), List.of());
      for (TableName name : names) {
        TrackedTable holder = holders.get(name);
        boolean free =
            holder == null || holder.isNot(evidence.at(name)) || holder.outstanding() != null;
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
      predecessor = predecessorOf(registry.takeVacancy(to), table.uuid());
    } else if (isInCycle(table)) {
      // Tables that trade names would wait for each other for ever.
      LoadResult.Seen elsewhere =
          (LoadResult.Seen) requireNonNull(evidence.at(moves.get(holder.id())));
      predecessor = new Predecessor(holder.uuid(), elsewhere.schemaJson());
    } else {
      return;
    }
    registry.put(
        table.directed(
            new LifecycleChange.Renamed(to, evidence.selection().matches().test(to), predecessor),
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
    TableName former = nowMs - table.renamedAtMs() < SET_ASIDE_MS ? table.formerName() : null;
    for (LoadResult there : Arrays.asList(evidence.at(table.name()), evidence.at(former))) {
      if (there instanceof LoadResult.Seen seen && table.isNot(seen)) {
        return seen.uuid();
      }
    }
    return null;
  }

  private boolean isAdmissible(TableName name, boolean allAccounted, boolean twinExcused) {
    LoadResult sighting = evidence.at(name);
    if (holders.containsKey(name) || moves.containsValue(name)) {
      return false;
    }
    // An unreadable table is admitted so that its failure is reported, unless it may be a renamed
    // one.
    return sighting instanceof LoadResult.Unreadable
        ? allAccounted
        : sighting instanceof LoadResult.Seen
            && twinsOf(name)
                .allMatch(
                    twin ->
                        (twin.outstanding() == null && twin.is(evidence.at(twin.name())))
                            || (twinExcused && evidence.isUnreadableInPlace(twin)));
  }

  /** Registering an older file under a new name is how a table with a broken head is rescued. */
  private boolean hasUnreadableTwin(TableName name) {
    return twinsOf(name).anyMatch(evidence::isUnreadableInPlace);
  }

  /** The tracked tables with the UUID that was seen under this name. */
  private Stream<TrackedTable> twinsOf(TableName name) {
    return byUuid.getOrDefault(CatalogObservation.uuidOf(evidence.at(name)), List.of()).stream();
  }

  private Cursor admit(TableName name) {
    LoadResult.Seen seen = evidence.at(name) instanceof LoadResult.Seen found ? found : null;
    String uuid = seen == null ? null : seen.uuid();
    NameTombstone vacancy = registry.takeVacancy(name);
    Predecessor predecessor = predecessorOf(vacancy, uuid);
    // A table that returns to a name must not repeat the ids of its first life.
    int generation = vacancy == null ? 0 : vacancy.generation() + 1;
    while (registry.tracks(name.tableId(uuid, generation))) {
      generation++;
    }
    String id = name.tableId(uuid, generation);
    registry.put(new TrackedTable(id, generation, name, uuid, null, 0, 0, null));
    Origin origin =
        new Origin(
            registry.coverage().isNew(name), nowMs, seen == null ? null : seen.head(), predecessor);
    return Cursor.before(id, name, uuid, origin);
  }

  /** A table that returns to its own name replaces nothing. */
  private static @Nullable Predecessor predecessorOf(
      @Nullable NameTombstone vacancy, @Nullable String uuid) {
    return vacancy == null || Objects.equals(vacancy.holder().uuid(), uuid)
        ? null
        : vacancy.holder();
  }

  private static Set<String> ids(Stream<TrackedTable> tables) {
    return tables.map(TrackedTable::id).collect(Collectors.toSet());
  }
}
