package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.feed.TableEnd;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Heartbeat;
import dev.bergwatch.model.event.TableFailure;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code table-failing} rule and the watchdog, which have to see all tables at once. */
public final class Outages {
  public static final Set<EventType> INPUTS =
      Set.of(
          EventType.TABLE_FAILED,
          EventType.TABLE_RECOVERED,
          EventType.VIEW_FAILED,
          EventType.VIEW_RECOVERED,
          EventType.TABLE_DROPPED,
          EventType.TABLE_RENAMED,
          EventType.TABLE_RELEASED,
          EventType.HEARTBEAT,
          EventType.READER_STATUS,
          EventType.FAILURE_DESCRIBED,
          EventType.COMMAND_TAKEN);

  private final AlertSettings settings;
  private final Map<String, CatalogTrouble> catalogs = new TreeMap<>();
  private final @Nullable Watchdog watchdog;

  public Outages(AlertSettings settings, Iterable<CatalogTrouble> restored) {
    this.settings = settings;
    this.watchdog = settings.watchdog() == null ? null : new Watchdog(settings.watchdog().rule());
    restored.forEach(trouble -> catalogs.put(trouble.catalog(), trouble));
  }

  /** The catalogs in trouble. While there are any, {@link #review} must be called regularly. */
  public List<CatalogTrouble> troubles() {
    return List.copyOf(catalogs.values());
  }

  public void accept(Event encoded, long nowMs, Consumer<Event> out) {
    ChangeEvent event = encoded.decode();
    if (event.data() instanceof Heartbeat heartbeat) {
      listings(encoded, heartbeat, nowMs);
      if (watchdog != null) {
        watchdog.accept(
            event,
            heartbeat,
            catalogs.values().stream().anyMatch(CatalogTrouble::isOutage),
            nowMs,
            out);
      }
    } else if (event.data() instanceof CommandTaken command) {
      if (command.describes()) {
        describe(CatalogTrouble::outage, event, out);
      }
    } else if (event.type() == EventType.FAILURE_DESCRIBED) {
      describe(trouble -> trouble.alertOf(encoded.tableId()), event, out);
    } else if (event.type() == EventType.TABLE_FAILED || event.type() == EventType.VIEW_FAILED) {
      Optional<Rule> rule =
          event.type() == EventType.VIEW_FAILED
              ? ruleFor(event.catalog())
              : settings.builtIn(BuiltIn.TABLE_FAILING, event.table());
      if (rule.isPresent()) {
        troubleOf(event.catalog())
            .tableFailed(encoded, event.data(TableFailure.class).cause(), nowMs);
      }
    } else if (catalogs.containsKey(event.catalog())) {
      TableEnd end = TableEnd.of(event);
      String why =
          switch (event.type()) {
            case TABLE_RECOVERED -> "The table can be read again";
            case VIEW_RECOVERED -> "The views can be read again";
            default -> end == null ? null : end.message();
          };
      if (why != null) {
        troubleOf(event.catalog()).tableCleared(encoded.tableId(), event, why, out);
      }
    }
  }

  public void review(long nowMs, Consumer<Event> out) {
    for (CatalogTrouble trouble : troubles()) {
      Rule rule = ruleFor(trouble.catalog()).orElse(null);
      if (rule == null) {
        trouble.abandon(nowMs, out);
      } else {
        trouble.review(rule, settings, nowMs, out);
      }
      if (rule == null || trouble.over()) {
        catalogs.remove(trouble.catalog());
      }
    }
  }

  private void describe(
      Function<CatalogTrouble, Optional<Event>> alert, ChangeEvent cause, Consumer<Event> out) {
    catalogs.values().stream()
        .flatMap(trouble -> alert.apply(trouble).stream())
        .forEach(raised -> out.accept(Cause.describe(raised, cause.id())));
  }

  private void listings(Event encoded, Heartbeat heartbeat, long nowMs) {
    if (heartbeat.reader() != 0) {
      return; // One voice, so that two readers a moment apart cannot contradict each other.
    }
    Set<String> listable = new HashSet<>(catalogs.keySet());
    for (Heartbeat.Trouble failing : heartbeat.failingCatalogs()) {
      listable.remove(failing.name());
      if (ruleFor(failing.name()).isPresent()) {
        troubleOf(failing.name()).listingFailed(encoded, failing.cause(), nowMs);
      }
    }
    listable.forEach(catalog -> troubleOf(catalog).listingCleared());
  }

  private Optional<Rule> ruleFor(String catalog) {
    return Optional.ofNullable(settings.builtIns().get(BuiltIn.TABLE_FAILING))
        .filter(rule -> rule.tables().mayMatchUnder(catalog + "."));
  }

  private CatalogTrouble troubleOf(String catalog) {
    return catalogs.computeIfAbsent(catalog, CatalogTrouble::new);
  }
}
