package dev.bergwatch.analysis.maintenance;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that is remembered about one table. Its size is bounded by the limits on candidate partitions
 * and open requests, whatever the table's size or age.
 */
public final class MaintenanceState {
  String catalog = "";
  String subject = "";
  @Nullable String uuid;

  /** The newest version that events have told of. */
  @Nullable String metadataFile;

  long versionMs;

  /** The table's own values of {@link Setting#TIMING}. */
  SortedMap<String, String> properties = new TreeMap<>();

  /** Of the configuration that the table was last seen under. */
  long settingsHash;

  Candidates waiting = new Candidates();

  /** What the running check answers. It goes back to {@link #waiting} unless that succeeds. */
  Candidates checking = new Candidates();

  final Map<Target, RequestState> requests = new LinkedHashMap<>();

  /** Whether a planned action went unrequested for lack of room. */
  boolean overflowed;

  long reviewAtMs = Long.MAX_VALUE;

  /** Checks keep their distance, and back off after a failure. */
  long notBeforeMs;

  int failures;

  public MaintenanceState copy() {
    MaintenanceState copy = new MaintenanceState();
    copy.catalog = catalog;
    copy.subject = subject;
    copy.uuid = uuid;
    copy.metadataFile = metadataFile;
    copy.versionMs = versionMs;
    copy.properties.putAll(properties);
    copy.settingsHash = settingsHash;
    copy.waiting.addAll(waiting, Integer.MAX_VALUE);
    copy.checking.addAll(checking, Integer.MAX_VALUE);
    copy.requests.putAll(requests);
    copy.overflowed = overflowed;
    copy.reviewAtMs = reviewAtMs;
    copy.notBeforeMs = notBeforeMs;
    copy.failures = failures;
    return copy;
  }

  String key() {
    return catalog + "." + subject;
  }

  /** A live view of the requests that are for partitions, open or at rest. */
  Map<Target, RequestState> partitionRequests() {
    return Maps.filterKeys(requests, target -> target.action().byPartition());
  }

  /** Has the open requests that match checked at once. */
  void recheck(Predicate<Target> affected) {
    Maps.filterValues(requests, RequestState::open).keySet().stream()
        .filter(affected)
        .forEach(waiting.rechecks::add);
  }

  /** Has every open request checked at once, and the whole table after the wait. */
  void recheckWholeTable(Wait wait) {
    waiting.addWhole(wait);
    recheck(target -> true);
  }

  /** When the table is next worth reading; {@link Long#MAX_VALUE} for never. */
  long dueMs(Policy policy, long lullMs) {
    long requestsMs =
        requests.values().stream().mapToLong(RequestState::dueMs).min().orElse(Long.MAX_VALUE);
    return Math.min(waiting.dueMs(policy, lullMs), Math.min(requestsMs, reviewAtMs));
  }

  /** Starts a check of what is due. */
  PlanScope beginCheck(Policy policy, long lullMs, long nowMs) {
    checking = waiting.take(wait -> wait.dueMs(policy, lullMs) <= nowMs);
    Set<Partition> partitions = new LinkedHashSet<>(checking.partitions.keySet());
    List<Partition> known = new ArrayList<>();
    requests.forEach(
        (target, request) -> {
          if (target.action().byPartition() && request.open()) {
            known.add(target.partition());
            if (request.dueMs() <= nowMs || checking.rechecks.contains(target)) {
              partitions.add(target.partition());
            }
          }
        });
    return new PlanScope(
        checking.whole != null,
        List.copyOf(partitions),
        known,
        Map.copyOf(Maps.filterValues(requests, RequestState::open)));
  }

  /** Puts back what a check was to answer and did not. */
  void abandonCheck(int cap) {
    waiting.addAll(checking, cap);
    checking = new Candidates();
  }
}
