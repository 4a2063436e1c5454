package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides, round by round, what has become of the views that are no longer under their names. */
final class Absences {
  /**
   * While a name that may be a view's new one cannot be read, a drop waits this many times longer.
   */
  private static final int DOUBT = 10;

  private final long dropAfterMs;

  /** By the view's id. */
  private final Map<String, Absence> absences = new HashMap<>();

  private long lastRoundMs;

  /**
   * @param lastSeenMs when the round began that last found it
   */
  private record Absence(long sinceMs, long lastSeenMs) {}

  /** A view's new name; null if it was dropped. */
  record Fate(TrackedView view, @Nullable TableName renamedTo) {}

  Absences(Duration dropAfter) {
    this.dropAfterMs = dropAfter.toMillis();
  }

  boolean any() {
    return !absences.isEmpty();
  }

  /** Every rename and drop before this time has been decided. */
  long decidedUntilMs() {
    return absences.values().stream().mapToLong(Absence::lastSeenMs).min().orElse(lastRoundMs);
  }

  /** In an order in which a name is given up before it is taken, unless two views swap. */
  List<Fate> decide(Round round, long nowMs) {
    absences
        .keySet()
        .retainAll(round.absent().stream().map(TrackedView::id).collect(Collectors.toSet()));
    Map<TableName, String> unclaimed = new LinkedHashMap<>(round.unexpected());
    List<Fate> fates = new ArrayList<>();
    Map<TableName, Fate> renames = new LinkedHashMap<>();
    Set<TableName> undecided = new HashSet<>();
    for (TrackedView view : round.absent()) {
      // One round proves nothing: the new name may have appeared just after the listing.
      Absence earlier = absences.putIfAbsent(view.id(), new Absence(nowMs, lastRoundMs));
      long patienceMs =
          round.anyNewUnread()
              ? DOUBT * dropAfterMs
              : round.unexpected().containsKey(view.name()) ? 0 : dropAfterMs;
      Optional<TableName> found =
          unclaimed.keySet().stream()
              .filter(name -> view.uuid().equals(unclaimed.get(name)))
              .findFirst();
      if (found.isPresent()) {
        unclaimed.remove(found.get());
        renames.put(view.name(), new Fate(view, found.get()));
      } else if (earlier != null && nowMs - earlier.sinceMs() >= patienceMs) {
        fates.add(new Fate(view, null));
      } else {
        undecided.add(view.name());
      }
    }
    while (!renames.isEmpty()) {
      Fate next =
          renames.values().stream()
              .filter(rename -> !renames.containsKey(rename.renamedTo()))
              .findFirst()
              .orElseGet(() -> renames.values().iterator().next());
      renames.remove(next.view().name());
      if (undecided.contains(next.renamedTo())) {
        undecided.add(next.view().name());
      } else {
        fates.add(next);
      }
    }
    fates.forEach(fate -> absences.remove(fate.view().id()));
    lastRoundMs = round.startedMs();
    return fates;
  }
}
