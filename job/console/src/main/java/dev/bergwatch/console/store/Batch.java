package dev.bergwatch.console.store;

import com.google.common.collect.Lists;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Masking;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records, parsed. That is done before their transaction opens, and on every core.
 *
 * @param loss what was lost before them, if anything
 * @param skipped how many were neither events nor OpenLineage runs
 */
public record Batch(
    @Nullable Loss loss, List<Incoming> events, List<LineageRun> runs, long skipped) {
  static Batch of(@Nullable Loss loss, List<Received> records, Masking masking) {
    LateMasking late = new LateMasking(masking);
    List<Incoming> events =
        records.parallelStream()
            .filter(record -> record.topic() != Topic.LINEAGE)
            .flatMap(record -> Incoming.of(record, late).stream())
            .toList();
    List<LineageRun> runs =
        records.parallelStream()
            .filter(record -> record.topic() == Topic.LINEAGE)
            .flatMap(record -> LineageRun.of(record).stream())
            .toList();
    return new Batch(
        loss,
        events.stream().filter(Batch::isKept).toList(),
        runs.stream().filter(run -> !run.datasets().isEmpty()).toList(),
        records.size() - events.size() - runs.size());
  }

  public int size() {
    return events.size() + runs.size();
  }

  Set<String> tableNames() {
    Set<String> names = new HashSet<>(Lists.transform(runs, LineageRun::table));
    for (Incoming event : events) {
      names.add(event.name());
      Optional.ofNullable(event.renamedFrom()).ifPresent(names::add);
    }
    return names;
  }

  /** The watchdog's alerts are heartbeats by another name. */
  private static boolean isKept(Incoming event) {
    EventType type = event.known();
    return (type == null || !type.fileLevel()) && !event.data().has("expires_at");
  }
}
