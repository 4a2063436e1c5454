package dev.bergwatch.analysis.dependencies;

import dev.bergwatch.analysis.alerts.Labels;
import dev.bergwatch.model.event.Fingerprint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The views that read directly what a name has lost.
 *
 * @param reasons what they miss, in words
 * @param breaks a hash for each pair of a view and what it misses
 */
record Breakage(List<Reader> views, List<String> reasons, Set<String> breaks) {

  static Breakage of(NameHistory name, DependencyGraph graph) {
    List<Reader> views = new ArrayList<>();
    Set<String> reasons = new LinkedHashSet<>();
    Set<String> breaks = new HashSet<>();
    for (Reader view : graph.readersOf(name.name()).filter(Reader::view).toList()) {
      List<String> missed = missedBy(view, name);
      if (!missed.isEmpty()) {
        views.add(view);
        reasons.addAll(missed);
        missed.forEach(reason -> breaks.add(Fingerprint.of(view.id(), reason).toString()));
      }
    }
    return new Breakage(views, List.copyOf(reasons), breaks);
  }

  /** Those that all of the views have, since it is their owners who have to act. */
  Map<String, String> labels(Labels labels) {
    Map<String, String> shared = new TreeMap<>(labels.of(views.get(0).properties()));
    views.forEach(view -> shared.entrySet().retainAll(labels.of(view.properties()).entrySet()));
    return shared;
  }

  private static List<String> missedBy(Reader view, NameHistory name) {
    String departure = name.departure();
    return departure != null
        ? List.of(departure)
        : name.lostColumns().entrySet().stream()
            .filter(column -> view.readsColumn(name.name(), column.getKey()))
            .map(column -> "the column " + column.getValue())
            .toList();
  }
}
