package dev.bergwatch.analysis.dependencies;

import com.google.common.collect.Streams;
import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.BuiltIn;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.alerts.Rule;
import dev.bergwatch.analysis.alerts.RuleMatch;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The {@code view-broken} rule. It believes only losses that it has seen happen: a name in SQL that
 * no catalog knows may be a table of another format, or no column at all.
 */
final class BrokenViews {
  /** Names without an open alert, of which the oldest are forgotten. */
  private static final int MAX_NAMES = 10_000;

  private static final long MEMORY_MS = Duration.ofDays(1).toMillis();

  private final AlertSettings settings;
  private final DependencyGraph graph;
  private final long takeoverMs;

  /** By name in lower case, the longest unchanged first. */
  private final Map<String, NameHistory> names = new LinkedHashMap<>();

  private final Map<String, Suspicion> suspicions = new HashMap<>();

  /** For each catalog, the time up to which its views' events have come. */
  private final Map<String, Long> currentMs = new HashMap<>();

  private record Suspicion(Set<String> breaks, long sinceMs) {}

  /**
   * @param takeover how long a name may be vacant while another table is swapped in
   */
  BrokenViews(
      AlertSettings settings,
      DependencyGraph graph,
      Duration takeover,
      Iterable<NameHistory> restored) {
    this.settings = settings;
    this.graph = graph;
    this.takeoverMs = takeover.toMillis();
    Streams.stream(restored)
        .sorted(Comparator.comparingLong(NameHistory::changedMs))
        .forEach(name -> names.put(DependencyGraph.fold(name.name()), name));
  }

  Collection<NameHistory> names() {
    return names.values();
  }

  boolean remembers(String name) {
    return names.containsKey(DependencyGraph.fold(name));
  }

  /** The history of the cause's name, which is about to change. */
  NameHistory touch(String id, ChangeEvent cause) {
    String key = DependencyGraph.fold(cause.table());
    NameHistory name =
        Objects.requireNonNullElseGet(names.remove(key), () -> new NameHistory(id, cause));
    names.put(key, name);
    return name;
  }

  void viewsCurrent(String catalog, long timeMs) {
    currentMs.put(catalog, timeMs);
  }

  /** Whether a review is due later, even if no event comes. */
  boolean isWaiting() {
    return !suspicions.isEmpty();
  }

  /**
   * @param patient false once all that has happened is known
   */
  void review(long nowMs, boolean patient, Consumer<Event> out) {
    int excess = names.size() - MAX_NAMES;
    for (Iterator<NameHistory> each = names.values().iterator(); each.hasNext(); ) {
      NameHistory name = each.next();
      Rule rule = settings.builtIn(BuiltIn.VIEW_BROKEN, name.name()).orElse(null);
      Breakage breakage = Breakage.of(name, graph);
      if (rule != null && !breakage.views().isEmpty()) {
        raiseIfSure(name, rule, breakage, nowMs, patient, out);
        continue;
      }
      suspicions.remove(name.name());
      resolve(
          name,
          rule == null ? "The rule no longer applies" : "No watched view reads what it lost",
          nowMs,
          out);
      if (rule == null || excess > 0 || nowMs - name.changedMs() > MEMORY_MS) {
        each.remove();
        excess--;
      }
    }
  }

  /** A view may have been mended just before the change, and not been polled since. */
  private void raiseIfSure(
      NameHistory name,
      Rule rule,
      Breakage breakage,
      long nowMs,
      boolean patient,
      Consumer<Event> out) {
    if (name.told().containsAll(breakage.breaks())) {
      suspicions.remove(name.name());
      return;
    }
    long sinceMs =
        suspicions
            .merge(
                name.name(),
                new Suspicion(breakage.breaks(), nowMs),
                (old, now) -> old.breaks().containsAll(now.breaks()) ? old : now)
            .sinceMs();
    boolean polledSince =
        breakage.views().stream()
            .allMatch(
                view ->
                    currentMs.getOrDefault(view.name().split("\\.", 2)[0], Long.MIN_VALUE)
                        >= sinceMs);
    boolean mayBeTakenOver = name.departure() != null && nowMs - sinceMs < takeoverMs;
    if (!patient || (polledSince && !mayBeTakenOver)) {
      suspicions.remove(name.name());
      raise(name, rule, breakage, nowMs, out);
    }
  }

  private void raise(
      NameHistory name, Rule rule, Breakage breakage, long nowMs, Consumer<Event> out) {
    List<String> direct = breakage.views().stream().map(Reader::name).toList();
    List<String> broken =
        Stream.concat(
                direct.stream(),
                graph.viewsOver(direct).stream().map(DependencyGraph.Related::name))
            .toList();
    String message =
        "%s broken, since %s: %s"
            .formatted(
                broken.size() == 1 ? "A view is" : Text.number(broken.size()) + " views are",
                Text.firstOf(breakage.reasons(), Downstream.NAMED, reason -> reason),
                Text.firstOf(broken, Downstream.NAMED, view -> view));
    resolve(name, "Raised again, since more has broken", nowMs, out);
    Event raised =
        Cause.amend(
            name.cause(breakage.labels(settings.labels()))
                .raiseStanding(rule, RuleMatch.of(null, message)),
            alert -> alert.affecting(Downstream.listed(broken), alert.message()));
    name.alerted(raised, breakage.breaks());
    out.accept(raised);
  }

  private static void resolve(NameHistory name, String why, long nowMs, Consumer<Event> out) {
    Event open = name.raised();
    if (open != null) {
      name.alerted(null, Set.of());
      out.accept(Cause.resolveByClock(open, why, nowMs));
    }
  }
}
