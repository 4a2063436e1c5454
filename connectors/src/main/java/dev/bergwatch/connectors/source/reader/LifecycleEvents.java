package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.source.config.SourceNeeds;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Predecessor;
import dev.bergwatch.connectors.tail.TableDescription;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableFailure;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The events of a table that its log does not record. */
final class LifecycleEvents {
  private static final Logger LOG = LoggerFactory.getLogger(LifecycleEvents.class);

  private LifecycleEvents() {}

  /**
   * Emits the events of the held change all at once, so no checkpoint can fall in between, and
   * returns the cursor after them.
   */
  static Cursor announce(
      Cursor cursor, TableStatus status, Tail tail, SourceNeeds needs, Consumer<Event> out) {
    LifecycleChange change = requireNonNull(status.held());
    // Consumers that never heard of a table need not hear of its new name, or its end.
    boolean known = cursor.begun() || status.failure() != null;
    Cursor after = cursor;
    if (change instanceof LifecycleChange.Failed failed) {
      LOG.warn("Cannot read {}; trying again until it works: {}", cursor.name(), failed.cause());
      TableFailure failure =
          new TableFailure(failed.cause(), properties(cursor, needs.labelProperties()));
      out.accept(scope(cursor, status).event(EventType.TABLE_FAILED, failure));
    } else if (change instanceof LifecycleChange.Recovered) {
      LOG.info("{} can be read again", cursor.name());
      TableFailure past = new TableFailure(requireNonNull(status.failure()));
      out.accept(scope(cursor, status).event(EventType.TABLE_RECOVERED, past));
    } else if (change instanceof LifecycleChange.Renamed renamed) {
      after = cursor.renamed(renamed.to(), renamed.predecessor());
      if (known) {
        out.accept(scope(after, status).event(EventType.TABLE_RENAMED, renameOf(cursor, renamed)));
      }
    } else if (known) {
      if (cursor.begun()) {
        // Without a head the tail reads nothing, and closes an open version with a gap.
        after =
            tail.finish(null, cursor, (event, next) -> Optional.ofNullable(event).ifPresent(out));
      }
      EventScope scope = scope(after, status);
      out.accept(
          change instanceof LifecycleChange.Dropped dropped
              ? scope.event(EventType.TABLE_DROPPED, new TableDropped(dropped.replacedByUuid()))
              : scope.event(EventType.TABLE_RELEASED, new NoData()));
    }
    return after;
  }

  /** A restore found that the transaction with the table's last events may have timed out. */
  static Event deliveryUncertain(Cursor cursor, TableStatus status, long nowMs) {
    Digest latest = cursor.latest();
    Fingerprint place =
        Fingerprint.of(
            cursor.epoch(),
            status.announcements(),
            latest == null ? null : latest.version(),
            cursor.transition() == null ? null : cursor.transition().position().lastId());
    return cursor
        .scope(nowMs, "uncertain/" + place)
        .event(EventType.GAP_DETECTED, Gap.deliveryUncertain(false));
  }

  /** What is known of a failing table, for a {@code describe} command. */
  static void describeFailing(
      Cursor cursor, String cause, String commandId, ReaderContext context, Consumer<Event> out) {
    EventScope scope = cursor.scope(context.nowMs(), commandId);
    Masking masking = context.settings().watch().settingsOf(cursor.name().key()).masking();
    TableDescription.lastKnown(cursor, masking)
        .ifPresent(state -> out.accept(scope.event(EventType.TABLE_DESCRIBED, state)));
    TableFailure failure =
        new TableFailure(cause, properties(cursor, context.settings().needs().labelProperties()));
    out.accept(scope.event(EventType.FAILURE_DESCRIBED, failure));
  }

  /** Null if the table is not known to have any of them. */
  private static @Nullable Map<String, String> properties(Cursor cursor, List<String> keys) {
    Digest latest = cursor.latest();
    Map<String, String> known =
        new TreeMap<>(latest == null ? Map.of() : latest.definition().shownProperties());
    known.keySet().retainAll(keys);
    return known.isEmpty() ? null : known;
  }

  private static TableRenamed renameOf(Cursor before, LifecycleChange.Renamed renamed) {
    Digest digest = before.latest();
    Predecessor predecessor = renamed.predecessor();
    List<FieldChange> changes =
        predecessor == null || digest == null
            ? null
            : predecessor.schemaChangesTo(digest.definition());
    return new TableRenamed(
        before.name().subject(),
        renamed.watched(),
        predecessor == null ? null : predecessor.uuid(),
        changes,
        changes == null ? null : FieldChange.anyBreaking(changes));
  }

  /**
   * The time is stored before the event goes out, so a repeat has it too. It keeps a table that is
   * released and discovered again, and so counts from zero again, from reusing an id.
   */
  private static EventScope scope(Cursor cursor, TableStatus status) {
    return cursor.scope(
        status.decidedAtMs(), "notice/" + status.announcements() + "/" + status.decidedAtMs());
  }
}
