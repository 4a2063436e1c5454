package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What one catalog's listings have left undecided. It is not stored: after a restore, each absence
 * is confirmed afresh.
 */
public final class DiscoveryMemory {
  private final Map<String, Absence> absences = new HashMap<>();
  private final Map<TableName, Long> waitingSinceMs = new HashMap<>();
  private final Map<String, Long> hiddenSinceMs = new HashMap<>();

  /** Of the tables that were renamed more than once in a row, by id: the name before the first. */
  private final Map<String, TableName> firstNames = new HashMap<>();

  private Set<String> givenUp = Set.of();
  private final FailedLoads failedLoads = new FailedLoads();
  private Set<TableName> searched = Set.of();

  FailedLoads failedLoads() {
    return failedLoads;
  }

  /** Counts one more listing for the absent tables, and forgets the others. */
  void countAbsences(Set<String> absent, Set<String> seenElsewhere, boolean doubt, long nowMs) {
    absences.keySet().retainAll(absent);
    for (String id : absent) {
      absences.compute(
          id,
          (key, old) ->
              old == null || seenElsewhere.contains(id)
                  ? Absence.beginning(nowMs)
                  : old.continued(doubt, nowMs));
    }
  }

  boolean anyAbsence() {
    return !absences.isEmpty();
  }

  /** Notes the tables that are neither listed nor readable, as after a right is revoked. */
  void countHidden(Set<String> hidden, long nowMs, long patienceMs) {
    hiddenSinceMs.keySet().retainAll(hidden);
    givenUp =
        hidden.stream()
            .filter(
                id ->
                    nowMs - hiddenSinceMs.computeIfAbsent(id, first -> nowMs)
                        > patienceMs * Reconciler.PATIENCE_IN_DOUBT)
            .collect(Collectors.toSet());
  }

  /** Whether it has been hidden for so long that only its reader still looks for it. */
  boolean isGivenUp(TrackedTable table) {
    return givenUp.contains(table.id());
  }

  @Nullable Absence absenceOf(TrackedTable table) {
    return absences.get(table.id());
  }

  /** The latest time since which some absence needs every name checked, up to this one. */
  long latestAbsenceMs(long untilMs) {
    return absences.values().stream()
        .flatMapToLong(absence -> LongStream.of(absence.sinceMs(), absence.clearSinceMs()))
        .filter(ms -> ms <= untilMs)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  /** Of the names that are waiting now, those that have been for this long without a break. */
  Set<TableName> waitedOut(List<TableName> waiting, long nowMs, long patienceMs) {
    waitingSinceMs.keySet().retainAll(Set.copyOf(waiting));
    return waiting.stream()
        .filter(name -> nowMs - waitingSinceMs.computeIfAbsent(name, first -> nowMs) > patienceMs)
        .collect(Collectors.toSet());
  }

  /** Notes that a table is renamed again, soon after it left this name. */
  void renamedAgain(TrackedTable table, TableName left) {
    firstNames.putIfAbsent(table.id(), left);
  }

  @Nullable TableName firstNameOf(TrackedTable table) {
    return firstNames.get(table.id());
  }

  void keepFirstNames(Set<String> recentlyRenamed) {
    firstNames.keySet().retainAll(recentlyRenamed);
  }

  /** Whether an unwatched name is known not to be a watched table's new one. */
  boolean isSearched(TableName name) {
    return searched.contains(name);
  }

  void searched(Set<TableName> names) {
    searched = names;
  }
}
