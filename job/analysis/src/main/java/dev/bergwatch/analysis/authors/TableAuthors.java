package dev.bergwatch.analysis.authors;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.feed.HoldingFeed;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.VersionAttributed;
import java.util.EnumSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a table's events, claims and alerts. Gives {@code version.attributed}, and the same alerts
 * with their actors. An alert comes by another path than its cause, so either may be the first.
 *
 * <p>It does not hear of a table's end, which the last alerts may follow. The state expires anyway.
 */
public final class TableAuthors implements HoldingFeed<AuthorState, Event> {
  private final Set<String> catalogs;
  private final long waitMs;
  private final Set<EventType> inputs;

  /**
   * @param catalogs those that have a source of authors
   */
  public TableAuthors(AlertSettings alerts, Set<String> catalogs) {
    this.catalogs = catalogs;
    this.waitMs = alerts.authorWait().toMillis();
    this.inputs = inputsOf(alerts);
  }

  public static Set<EventType> inputsOf(AlertSettings alerts) {
    Set<EventType> types = EnumSet.copyOf(Causes.TYPES);
    types.addAll(
        Set.of(
            EventType.TABLE_DISCOVERED,
            EventType.GAP_DETECTED,
            EventType.AUTHOR_CLAIMED,
            EventType.ALERT_RAISED,
            EventType.ALERT_RESOLVED));
    if (alerts.rules().isEmpty()) {
      // The bulk of the stream, which only a user's rule can make the cause of an alert.
      types.removeAll(Set.of(EventType.SNAPSHOT_COMPLETED, EventType.PARTITION_PUBLISHED));
    }
    return types;
  }

  @Override
  public Set<EventType> inputs() {
    return inputs;
  }

  @Override
  public StateCodec<AuthorState> codec() {
    return AuthorState.CODEC;
  }

  @Override
  public @Nullable AuthorState onEvent(
      @Nullable AuthorState known,
      Event encoded,
      ChangeEvent event,
      long nowMs,
      Consumer<Event> out) {
    AuthorState state = known == null ? new AuthorState() : known;
    boolean hasAuthors = catalogs.contains(event.catalog());
    if (event.data() instanceof Alert alert) {
      state.alerts.add(encoded, alert, nowMs, hasAuthors ? waitMs : 0);
    } else if (hasAuthors) {
      state.table =
          new AuthorState.Table(
              encoded.tableId(), event.catalog(), event.subject(), event.tableUuid());
      if (event.data() instanceof AuthorClaim claim) {
        state.claims.add(claim, state.versions, nowMs);
      } else {
        state.versions.add(event, nowMs);
      }
    }
    return onTimer(state, nowMs, out);
  }

  @Override
  public OptionalLong timerMs(AuthorState state) {
    return state.nextDeadlineMs();
  }

  @Override
  public @Nullable AuthorState onTimer(AuthorState state, long nowMs, Consumer<Event> out) {
    send(state, nowMs, out);
    state.claims.expire(nowMs);
    state.versions.expire(nowMs);
    return unlessEmpty(state);
  }

  @Override
  public @Nullable AuthorState flush(AuthorState state, Consumer<Event> out) {
    send(state, Long.MAX_VALUE, out);
    return unlessEmpty(state);
  }

  /** Sends what is decided, and what has waited until the given time. */
  private static void send(AuthorState state, long timeMs, Consumer<Event> out) {
    state.claims.decide(
        state.versions,
        timeMs,
        (version, claim) -> out.accept(attributed(requireNonNull(state.table), version, claim)));
    state.alerts.release(state.versions, timeMs, out);
  }

  /** The id is the version's alone, so a consumer that drops repeats keeps one author for it. */
  private static Event attributed(
      AuthorState.Table table, RecentVersion version, AuthorClaim claim) {
    return new EventScope(
            table.id(),
            table.catalog(),
            table.subject(),
            table.uuid(),
            version.ref.location(),
            version.ref.lastUpdatedMs(),
            Long.toString(version.ref.identity()))
        .event(
            EventType.VERSION_ATTRIBUTED, new VersionAttributed(claim.actor(), claim.evidence()));
  }

  private static @Nullable AuthorState unlessEmpty(AuthorState state) {
    return state.nextDeadlineMs().isPresent() ? state : null;
  }
}
