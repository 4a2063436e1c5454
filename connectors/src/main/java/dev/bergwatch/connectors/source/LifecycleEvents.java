package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Predecessor;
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
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a table's held notice into its events, and moves the table on. */
final class LifecycleEvents {
  private static final Logger LOG = LoggerFactory.getLogger(LifecycleEvents.class);

  private LifecycleEvents() {}

  /** Emits them all at once, so no checkpoint can fall in between. */
  static void tell(TableSplitState table, Consumer<Event> out) {
    LifecycleChange notice = requireNonNull(table.standing.held());
    // Consumers that never heard of a table need not hear of its end.
    boolean known = table.cursor.begun() || table.failing();
    if (notice instanceof LifecycleChange.Failed failed) {
      LOG.warn(
          "Cannot read {}; trying again until it works: {}", table.cursor.name(), failed.cause());
      out.accept(scope(table).event(EventType.TABLE_FAILED, new TableFailure(failed.cause())));
    } else if (notice instanceof LifecycleChange.Recovered) {
      LOG.info("{} can be read again", table.cursor.name());
      out.accept(
          scope(table)
              .event(
                  EventType.TABLE_RECOVERED,
                  new TableFailure(requireNonNull(table.standing.failure()))));
    } else if (notice instanceof LifecycleChange.Renamed renamed) {
      rename(table, renamed, out);
    } else if (known) {
      closeOpenVersion(table, out);
      out.accept(
          notice instanceof LifecycleChange.Dropped dropped
              ? scope(table)
                  .event(EventType.TABLE_DROPPED, new TableDropped(dropped.replacedByUuid()))
              : scope(table).event(EventType.TABLE_RELEASED, new NoData()));
    }
    table.standing = table.standing.told();
  }

  /** A restore found that the transaction with the table's last events may have timed out. */
  static void tellDeliveryUncertain(
      TableSplitState table, boolean resync, long nowMs, Consumer<Event> out) {
    Cursor cursor = table.cursor;
    Digest latest = cursor.latest();
    String place =
        Fingerprint.of(
                cursor.epoch(),
                table.standing.notices(),
                latest == null ? null : latest.version(),
                cursor.transition() == null ? null : cursor.transition().position().lastId())
            .toString();
    Gap gap =
        Gap.of(
            Gap.Reason.DELIVERY_UNCERTAIN,
            "The job was down for longer than a Kafka transaction may last, so the events just before this one may never have been committed.");
    out.accept(cursor.scope(nowMs, "uncertain/" + place).event(EventType.GAP_DETECTED, gap));
    table.standing = table.standing.counted();
    if (resync) {
      table.cursor = cursor.distrusted();
    }
  }

  private static void rename(
      TableSplitState table, LifecycleChange.Renamed renamed, Consumer<Event> out) {
    String oldName = table.cursor.name().subject();
    boolean announced = table.cursor.begun();
    table.cursor = table.cursor.renamed(renamed.to(), renamed.predecessor());
    if (!announced && !table.failing()) {
      return;
    }
    Digest digest = table.cursor.latest();
    Predecessor predecessor = renamed.predecessor();
    List<FieldChange> changes =
        predecessor == null || digest == null
            ? null
            : predecessor.schemaChangesTo(digest.definition());
    TableRenamed data =
        new TableRenamed(
            oldName,
            renamed.watched(),
            predecessor == null ? null : predecessor.uuid(),
            changes,
            changes == null ? null : FieldChange.anyBreaking(changes));
    out.accept(scope(table).event(EventType.TABLE_RENAMED, data));
  }

  /** Without a head, the tail reads nothing. */
  private static void closeOpenVersion(TableSplitState table, Consumer<Event> out) {
    if (table.cursor.begun()) {
      table.cursor =
          table.tail.finish(
              null, table.cursor, (event, after) -> Optional.ofNullable(event).ifPresent(out));
    }
  }

  private static EventScope scope(TableSplitState table) {
    // The time is stored before the event goes out, so a repeat has it too. It keeps a table that
    // is
    // released and discovered again, and so counts from zero again, from reusing an id.
    long noticedAtMs = table.standing.noticedAtMs();
    return table.cursor.scope(
        noticedAtMs, "notice/" + table.standing.notices() + "/" + noticedAtMs);
  }
}
