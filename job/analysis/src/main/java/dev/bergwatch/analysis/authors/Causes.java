package dev.bergwatch.analysis.authors;

import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.PropertyChange;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ties an alert to a version, by a hash of the event that caused it. The metadata file would not
 * do: a pointer that moves back to a file gives new events, which its author did not cause.
 */
final class Causes {
  /** The events that tell what a commit did. */
  static final Set<EventType> TYPES =
      Set.of(
          EventType.TABLE_CREATED,
          EventType.TABLE_CHANGED,
          EventType.PROPERTY_CHANGED,
          EventType.SCHEMA_CHANGED,
          EventType.PARTITION_SPEC_CHANGED,
          EventType.SORT_ORDER_CHANGED,
          EventType.SNAPSHOT_ADDED,
          EventType.SNAPSHOT_COMPLETED,
          EventType.PARTITION_PUBLISHED,
          EventType.SNAPSHOT_PUBLISHED,
          EventType.REF_CHANGED,
          EventType.SNAPSHOT_REMOVED,
          EventType.STATISTICS_CHANGED,
          EventType.VERSION_COMPLETED);

  private Causes() {}

  /** The hashes by which alerts can refer to the event. */
  static List<Long> of(ChangeEvent event) {
    if (event.data() instanceof PropertyChange change) {
      return List.of(hash(event.id(), null), hash(event.id(), change.key()));
    }
    return TYPES.contains(event.type()) ? List.of(hash(event.id(), null)) : List.of();
  }

  /** Null if no single commit is to blame for the alert. */
  static @Nullable Long behind(Alert alert) {
    String id = alert.causeId();
    EventType type = EventType.named(String.valueOf(alert.causeType())).orElse(null);
    // Folded repeats may each have had another author.
    if (id == null || type == null || !TYPES.contains(type) || alert.count() > 1) {
      return null;
    }
    if (!alert.standing() || type == EventType.TABLE_CREATED) {
      return hash(id, null);
    }
    // Any event can bring an old violation to light, as after a restart with a new policy.
    return type == EventType.PROPERTY_CHANGED && alert.item() != null
        ? hash(id, alert.item())
        : null;
  }

  private static long hash(String eventId, @Nullable String property) {
    return Fingerprint.of(eventId, property).high();
  }
}
