package dev.bergwatch.connectors.view;

import static java.util.Objects.requireNonNullElse;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.NoViewsException;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.RateLimiter;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.TableFailure;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows one catalog's views, round after round: it lists them, polls each, and explains those
 * that are absent. For the task's thread only; all I/O is left to the pool.
 */
final class CatalogViews {
  static final int MAX_VIEWS = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(CatalogViews.class);
  private static final int MAX_REQUESTS = 8;

  /** Views are polled beside the tables' budget, at this share of it. */
  private static final double BUDGET_SHARE = 0.25;

  private static final long FOLLOW_UP_MS = 1000;
  private static final long NO_VIEWS_RETRY_MS = 60_000;
  private static final long FAILING_AFTER_MS = 20_000;
  private static final long NEVER = Long.MAX_VALUE;

  private final String catalog;
  private final ViewPoller poller;
  private final WatchSettings watch;
  private final long intervalMs;
  private final Outbox outbox;
  private final Runnable onRound;
  private final Requests requests;
  private final RateLimiter budget;
  private final Absences absences;
  private final ViewTroubles troubles = new ViewTroubles();
  private final Map<TableName, TrackedView> views = new LinkedHashMap<>();
  private final Map<TableName, Long> behindSinceMs = new HashMap<>();

  /** Listed names outside the globs. Only a new one can be where an absent view went. */
  private Set<TableName> unwatched = Set.of();

  /** Names whose view was registered twice: its UUID is known, and still under the other name. */
  private Set<TableName> twins = Set.of();

  private Set<String> trackedUuids = Set.of();
  private Set<String> warnings = Set.of();
  private CatalogProgress progress;
  private @Nullable Round round;
  private long nextRoundMs;
  private long troubledSinceMs = NEVER;
  private @Nullable List<String> caughtUp;

  /**
   * @param onRound runs as a round begins
   */
  CatalogViews(
      ViewPoller poller,
      Duration interval,
      CatalogProgress progress,
      Collection<TrackedView> restored,
      Outbox outbox,
      SourceRuntime runtime,
      Runnable onRound) {
    this.catalog = poller.client().name();
    this.poller = poller;
    this.watch = poller.watch();
    this.intervalMs = interval.toMillis();
    this.progress = progress;
    this.outbox = outbox;
    this.onRound = onRound;
    this.requests = new Requests(runtime);
    this.budget = new RateLimiter(watch.polling().maxPollsPerSecond() * BUDGET_SHARE, 1000);
    this.absences = new Absences(watch.polling().dropAfter());
    restored.forEach(view -> views.put(view.name(), view));
  }

  /** The scope of events about all of a catalog's views. */
  static EventScope scopeOf(String catalog, long timeMs) {
    return new EventScope(
        "views of " + catalog, catalog, "*", null, null, timeMs, Long.toString(timeMs));
  }

  Collection<TrackedView> views() {
    return views.values();
  }

  CatalogProgress progress() {
    return progress;
  }

  /** What could not be read in the first round that left nothing unfinished; null until then. */
  @Nullable List<String> caughtUp() {
    return caughtUp;
  }

  /** Goes on as far as it can without waiting. */
  void advance(long nowMs) {
    requests.advance(nowMs);
    Round current = round;
    if (current == null) {
      if (nowMs >= nextRoundMs && requests.size() == 0 && outbox.hasRoom()) {
        list(nowMs);
      }
      return;
    }
    while (!current.toPoll().isEmpty()
        && requests.size() < MAX_REQUESTS
        && outbox.hasRoom()
        && budget.available(nowMs)) {
      poll(current, current.toPoll().remove(), nowMs);
    }
    if (current.toPoll().isEmpty() && requests.size() == 0) {
      round = null;
      explainAbsences(current, nowMs);
    }
  }

  private void list(long nowMs) {
    Round started = new Round(nowMs);
    round = started;
    onRound.run();
    trackedUuids = views.values().stream().map(TrackedView::uuid).collect(Collectors.toSet());
    requests.start(
        onProgress -> poller.client().listViews(watch.tables(), onProgress),
        listing -> {
          warnOnce(
              listing.blindSpots().stream()
                  .map(
                      spot ->
                          "Cannot list the views in %s of %s: %s"
                              .formatted(spot.place(), catalog, spot.cause())));
          listed(started, listing);
        },
        failure -> listingFailed(started, failure));
  }

  private void listed(Round current, Listing listing) {
    Set<TableName> names = new LinkedHashSet<>(views.keySet());
    Set<TableName> others = new HashSet<>();
    listing
        .tables()
        .forEach(name -> (watch.tables().matches(name.key()) ? names : others).add(name));
    if (absences.any()) {
      others.stream().filter(name -> !unwatched.contains(name)).forEach(names::add);
    }
    troubles.keepOnly(names);
    behindSinceMs.keySet().retainAll(names);
    current.listed(listing, names);
  }

  /** Known views are polled all the same, and none counts as dropped. */
  private void listingFailed(Round current, Throwable failure) {
    String cause = Failures.describe(failure);
    if (failure instanceof NoViewsException && views.isEmpty()) {
      warnOnce(Stream.of("No views of %s are watched, because %s".formatted(catalog, cause)));
      nextRoundMs = current.startedMs() + NO_VIEWS_RETRY_MS;
    } else {
      warnOnce(
          Stream.of(
              "Cannot list the views of %s; trying again until it works: %s"
                  .formatted(catalog, cause)));
      current.newNameUnread();
      note(current, catalog + ": its views cannot be listed: " + cause, current.startedMs());
    }
    listed(current, new Listing(Set.of(), List.of(new Listing.BlindSpot(List.of(), false, cause))));
  }

  private void poll(Round current, TableName name, long nowMs) {
    TrackedView known = views.get(name);
    Consumer<String> failed =
        line -> {
          // A name outside the globs is only asked for in search of an absent view.
          if (watch.tables().matches(name.key())) {
            note(current, line, nowMs);
          }
          if (known == null) {
            current.newNameUnread();
          }
        };
    Optional<String> standing = troubles.standing(name, nowMs);
    if (standing.isPresent()) {
      failed.accept(standing.get());
      return;
    }
    budget.charge();
    boolean believeRewind =
        nowMs - behindSinceMs.getOrDefault(name, nowMs) >= watch.tail().rewindAfter().toMillis();
    Predicate<String> mayHaveMoved = twins.contains(name) ? uuid -> false : trackedUuids::contains;
    CatalogProgress since = progress;
    requests.start(
        onProgress ->
            known == null
                ? poller.pollNew(name, mayHaveMoved, since, nowMs)
                : poller.pollKnown(known, believeRewind, nowMs),
        outcome ->
            take(current, name, outcome, nowMs)
                .map(cause -> troubles.failed(name, cause, nowMs))
                .ifPresentOrElse(failed, () -> troubles.cleared(name)),
        failure -> failed.accept(troubles.failed(name, Failures.describe(failure), nowMs)));
  }

  /** Returns why the name counts as unread, if it does. */
  private Optional<String> take(
      Round current, TableName name, ViewPoller.Outcome outcome, long nowMs) {
    TrackedView known = views.get(name);
    if (outcome instanceof ViewPoller.Behind) {
      behindSinceMs.putIfAbsent(name, nowMs);
      current.leftUnfinished();
      return Optional.empty();
    }
    behindSinceMs.remove(name);
    if (outcome instanceof ViewPoller.Advanced advanced) {
      if (known == null && views.size() >= MAX_VIEWS) {
        return Optional.of(
            "the catalog has more than %d watched views. Exclude some".formatted(MAX_VIEWS));
      }
      views.put(name, advanced.view());
      advanced.events().forEach(outbox::add);
      current.presentUuids().add(advanced.view().uuid());
      if (!poller.tail().isSettled(advanced.view().settled())) {
        current.leftUnfinished();
      }
    } else if (outcome instanceof ViewPoller.Unexpected other) {
      current.unexpected().put(name, other.uuid());
      Optional.ofNullable(known).ifPresent(current.absent()::add);
    } else if (known != null && outcome instanceof ViewPoller.Unchanged) {
      current.presentUuids().add(known.uuid());
    } else if (known != null) {
      if (!current.listing().lacks(name)) {
        return Optional.of("it is not found, but no listing confirms that it is gone");
      }
      current.absent().add(known);
    }
    return Optional.empty();
  }

  private void explainAbsences(Round ended, long nowMs) {
    List<Absences.Fate> fates = absences.decide(ended, nowMs);
    requests.start(
        onProgress -> fates.stream().map(fate -> poller.announce(fate, onProgress, nowMs)).toList(),
        announced -> {
          fates.forEach(fate -> views.remove(fate.view().name()));
          for (ViewPoller.Announced each : announced) {
            each.events().forEach(outbox::add);
            Optional.ofNullable(each.view()).ifPresent(view -> views.put(view.name(), view));
          }
          end(ended, !fates.isEmpty(), nowMs);
        },
        failure -> {
          note(ended, catalog + ": " + Failures.describe(failure), nowMs);
          end(ended, !fates.isEmpty(), nowMs);
        });
  }

  private void end(Round ended, boolean anyMoved, long nowMs) {
    Set<TableName> found = new HashSet<>(ended.unexpected().keySet());
    found.removeIf(
        name ->
            !ended.presentUuids().contains(ended.unexpected().get(name))
                || !watch.tables().matches(name.key()));
    twins = found;
    if (!absences.any()) {
      unwatched =
          ended.listing().tables().stream()
              .filter(name -> !watch.tables().matches(name.key()))
              .collect(Collectors.toSet());
    }
    // One failure may be a race with a drop, so it gets a second look before anyone is told.
    boolean newlyTroubled = troubledSinceMs != NEVER && troubledSinceMs >= ended.startedMs();
    boolean unfinished =
        ended.isUnfinished() || anyMoved || absences.any() || !twins.isEmpty() || newlyTroubled;
    nextRoundMs =
        Math.max(
            nextRoundMs, nowMs + (unfinished ? Math.min(FOLLOW_UP_MS, intervalMs) : intervalMs));
    if (ended.troubles().isEmpty()) {
      recovered(nowMs);
    }
    // A view that could not be read may have been mended. One that stays so must not silence all
    // alerts.
    if (ended.troubles().isEmpty() || progress.failure() != null) {
      outbox.addUnstored(
          scopeOf(catalog, absences.decidedUntilMs()).event(EventType.VIEWS_CURRENT, new NoData()));
    }
    if (unfinished) {
      return;
    }
    if (!ended.anyNewUnread() && ended.listing().blindSpots().isEmpty()) {
      progress = progress.whole();
    }
    caughtUp = requireNonNullElse(caughtUp, ended.troubles());
  }

  private void note(Round current, String trouble, long nowMs) {
    current.troubles().add(trouble);
    troubledSinceMs = Math.min(troubledSinceMs, nowMs);
    if (progress.failure() == null && nowMs - troubledSinceMs >= FAILING_AFTER_MS) {
      progress = progress.failing(trouble);
      outbox.add(scopeOf(catalog, nowMs).event(EventType.VIEW_FAILED, new TableFailure(trouble)));
    }
  }

  private void recovered(long nowMs) {
    troubledSinceMs = NEVER;
    String past = progress.failure();
    if (past != null) {
      progress = progress.failing(null);
      outbox.add(scopeOf(catalog, nowMs).event(EventType.VIEW_RECOVERED, new TableFailure(past)));
    }
  }

  private void warnOnce(Stream<String> lines) {
    Set<String> now = lines.collect(Collectors.toSet());
    now.stream().filter(line -> !warnings.contains(line)).forEach(line -> LOG.warn("{}", line));
    warnings = now;
  }
}
