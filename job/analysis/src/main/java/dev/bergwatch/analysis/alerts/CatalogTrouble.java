package dev.bergwatch.analysis.alerts;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.TableFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What cannot be read in one catalog, and the alerts for it. A failure waits a little before it is
 * raised, which lets a hiccup pass and shows whether it is one table's or the whole catalog's.
 *
 * <p>It holds one entry for each failing table.
 */
public final class CatalogTrouble {
  /** The subject of an alert about a catalog. */
  static final String WHOLE_CATALOG = "*";

  /** So many tables failing together are an outage. */
  static final int OUTAGE_TABLES = 5;

  /** An outage that has stopped spreading for this long no longer explains new failures. */
  static final long SPREAD_MS = Duration.ofMinutes(10).toMillis();

  private static final String LISTING = "";

  private final String catalog;

  /** By table id; the catalog's listing fails under {@link #LISTING}. */
  private final Map<String, Failure> failures = new TreeMap<>();

  private @Nullable Event outage;
  private long lastSpreadMs;
  private long lastBadMs;

  /**
   * A table or the listing, failing.
   *
   * @param covered whether the outage's alert stands for it
   * @param raised its own alert, if it has one
   */
  private record Failure(
      Event event, String cause, long sinceMs, boolean covered, @Nullable Event raised) {
    boolean waiting() {
      return !covered && raised == null;
    }

    Failure with(boolean nowCovered, @Nullable Event alert) {
      return new Failure(event, cause, sinceMs, nowCovered, alert);
    }

    static void write(StateWriter out, Failure failure) {
      StoredEvent.write(out, failure.event);
      out.text(failure.cause).number(failure.sinceMs).flag(failure.covered);
      out.optional(failure.raised, StoredEvent::write);
    }

    static Failure read(StateReader in) {
      return new Failure(
          StoredEvent.read(in), in.text(), in.number(), in.flag(), in.optional(StoredEvent::read));
    }
  }

  CatalogTrouble(String catalog) {
    this.catalog = catalog;
  }

  String catalog() {
    return catalog;
  }

  boolean isOutage() {
    return outage != null;
  }

  boolean over() {
    return failures.isEmpty() && outage == null;
  }

  /** The open alert about the whole catalog. */
  Optional<Event> outage() {
    return Optional.ofNullable(outage);
  }

  /** The open alert about one table. */
  Optional<Event> alertOf(String tableId) {
    return Optional.ofNullable(failures.get(tableId)).map(Failure::raised);
  }

  void tableFailed(Event event, String cause, long nowMs) {
    failures.putIfAbsent(event.tableId(), new Failure(event, cause, nowMs, false, null));
  }

  /** The table can be read again, or no longer matters. */
  void tableCleared(String tableId, ChangeEvent event, String why, Consumer<Event> out) {
    Failure failure = failures.remove(tableId);
    if (failure != null && failure.raised() != null) {
      Cause cause =
          new Cause(
              EventScope.causedBy(tableId, event), event.type().internal() ? null : event, false);
      out.accept(cause.resolve(failure.raised().decode(), why, null));
    }
  }

  void listingFailed(Event heartbeat, String cause, long nowMs) {
    failures.putIfAbsent(LISTING, new Failure(heartbeat, cause, nowMs, false, null));
  }

  void listingCleared() {
    failures.remove(LISTING);
  }

  /** Raises what has failed for long enough, and resolves an outage that has been over as long. */
  void review(Rule rule, AlertSettings settings, long nowMs, Consumer<Event> out) {
    long afterMs = settings.failingAfter().toMillis();
    if (outage != null) {
      endOutageIfOver(outage, afterMs, nowMs, out);
    }
    List<String> waiting = idsOf(Failure::waiting);
    List<String> due = idsOf(failure -> failure.waiting() && nowMs - failure.sinceMs() >= afterMs);
    if (due.isEmpty()) {
      return;
    }
    Failure listing = failures.get(LISTING);
    boolean explained =
        outage != null
            && (nowMs - lastSpreadMs < SPREAD_MS || (listing != null && listing.covered()));
    if (!explained && listing == null && waiting.size() < OUTAGE_TABLES) {
      due.forEach(id -> raiseAlone(id, rule, settings.labels(), out));
      return;
    }
    if (!explained) {
      Failure first = listing != null ? listing : requireNonNull(failures.get(due.get(0)));
      String message =
          listing != null
              ? "The catalog cannot be listed: " + first.cause()
              : "%d tables cannot be read, among them %s: %s"
                  .formatted(waiting.size(), first.event().key(), first.cause());
      EventScope scope =
          new EventScope(
              "catalog " + catalog, catalog, WHOLE_CATALOG, null, null, nowMs, first.event().id());
      // No other alert can come while it lasts.
      outage =
          new Cause(scope, first.event().type().internal() ? null : first.event().decode(), false)
              .raiseStanding(rule.byDefault(Severity.CRITICAL), RuleMatch.of(null, message));
      out.accept(outage);
    }
    waiting.forEach(
        id -> failures.computeIfPresent(id, (key, failure) -> failure.with(true, null)));
    lastSpreadMs = nowMs;
    lastBadMs = nowMs;
  }

  /** Ends every alert, because the rule no longer applies. */
  void abandon(long nowMs, Consumer<Event> out) {
    Stream.concat(
            Stream.ofNullable(outage),
            failures.values().stream().flatMap(failure -> Stream.ofNullable(failure.raised())))
        .forEach(
            raised ->
                out.accept(Cause.resolveByClock(raised, "The rule no longer applies", nowMs)));
  }

  private void endOutageIfOver(Event raised, long afterMs, long nowMs, Consumer<Event> out) {
    if (failures.containsKey(LISTING)
        || idsOf(failure -> failure.raised() == null).size() >= OUTAGE_TABLES) {
      lastBadMs = nowMs;
    } else if (nowMs - lastBadMs >= afterMs) {
      out.accept(Cause.resolveByClock(raised, "The catalog can be read again", nowMs));
      outage = null;
      // What still fails has a trouble of its own.
      failures.replaceAll((id, failure) -> failure.with(false, failure.raised()));
    }
  }

  private void raiseAlone(String tableId, Rule rule, Labels labels, Consumer<Event> out) {
    Failure failure = requireNonNull(failures.get(tableId));
    ChangeEvent event = failure.event().decode();
    Map<String, String> properties =
        Objects.requireNonNullElse(event.data(TableFailure.class).properties(), Map.of());
    String what = event.type() == EventType.VIEW_FAILED ? "Some views" : "The table";
    Event raised =
        new Cause(EventScope.causedBy(tableId, event), event, false, labels.of(properties))
            .raiseStanding(rule, RuleMatch.of(null, what + " cannot be read: " + failure.cause()));
    failures.put(tableId, failure.with(false, raised));
    out.accept(raised);
  }

  private List<String> idsOf(Predicate<Failure> test) {
    return List.copyOf(Maps.filterValues(failures, test::test).keySet());
  }

  void write(StateWriter out) {
    out.text(catalog).optional(outage, StoredEvent::write).number(lastSpreadMs).number(lastBadMs);
    out.map(failures, Failure::write);
  }

  static CatalogTrouble read(StateReader in) {
    CatalogTrouble trouble = new CatalogTrouble(in.text());
    trouble.outage = in.optional(StoredEvent::read);
    trouble.lastSpreadMs = in.number();
    trouble.lastBadMs = in.number();
    trouble.failures.putAll(in.map(Failure::read));
    return trouble;
  }
}
