package dev.bergwatch.connectors.metadata;

import static org.apache.iceberg.SnapshotRef.MAIN_BRANCH;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings the snapshots, the refs and {@code current-snapshot-id} into shape and into agreement. */
final class SnapshotRepair {
  private static final String SNAPSHOT_ID = "snapshot-id";
  private static final String CURRENT = "current-snapshot-id";
  private static final String TIME = "timestamp-ms";
  private static final long NONE = -1;

  private SnapshotRepair() {}

  static void apply(ObjectNode root) {
    ArrayNode snapshots = root.withArrayProperty("snapshots");
    Members.removeRepeats(snapshots, SNAPSHOT_ID);
    Members.of(snapshots).forEach(snapshot -> repairSnapshot(root, snapshot));
    long highest = Members.numbers(snapshots, "sequence-number").max().orElse(0);
    root.put("last-sequence-number", Math.max(highest, root.path("last-sequence-number").asLong()));

    Set<Long> ids = Members.numbers(snapshots, SNAPSHOT_ID).boxed().collect(Collectors.toSet());
    long head = head(root, ids);
    root.put(CURRENT, head);
    ObjectNode refs = root.withObjectProperty("refs");
    if (head == NONE) {
      refs.remove(MAIN_BRANCH);
    } else {
      refs.withObjectProperty(MAIN_BRANCH).put(SNAPSHOT_ID, head).put("type", "branch");
    }
    // Nobody can read a ref whose snapshot is gone, so it counts as removed.
    refs.removeIf(ref -> !ids.contains(ref.path(SNAPSHOT_ID).asLong(NONE)));
    Members.of(refs).forEach(SnapshotRepair::dropVoidRetention);
  }

  private static void repairSnapshot(ObjectNode root, ObjectNode snapshot) {
    // No event has these, and their rules changed while format 3 was drafted.
    snapshot.remove(List.of("first-row-id", "added-rows", "key-id"));
    if (root.path("format-version").asInt() == 1) {
      snapshot.remove("sequence-number");
    }
    if (!snapshot.path("summary").isObject()) {
      snapshot.remove("summary");
    }
    if (!snapshot.has("manifests")) {
      // Its files are unknown, not none: reading the empty location ends in a gap.
      snapshot.putIfAbsent("manifest-list", snapshot.textNode(""));
    }
    if (!snapshot.has(TIME)) {
      JsonNode time =
          root.path("snapshot-log")
              .valueStream()
              .filter(entry -> entry.path(SNAPSHOT_ID).equals(snapshot.path(SNAPSHOT_ID)))
              .map(entry -> entry.path(TIME))
              .findFirst()
              .orElse(root.path("last-updated-ms"));
      snapshot.put(TIME, time.asLong());
    }
  }

  /** Two fields name the head, and either may be absent or stale. The log settles a conflict. */
  private static long head(ObjectNode root, Set<Long> ids) {
    List<Long> named =
        Stream.of(root.path(CURRENT), root.path("refs").path(MAIN_BRANCH).path(SNAPSHOT_ID))
            .filter(id -> !id.isMissingNode())
            .map(SnapshotRepair::id)
            .filter(id -> ids.contains(id) || (id != NONE && id != 0))
            .distinct()
            .toList();
    if (named.isEmpty()) {
      return NONE;
    }
    JsonNode log = root.path("snapshot-log");
    long logged = log.path(log.size() - 1).path(SNAPSHOT_ID).asLong(NONE);
    List<Long> heads =
        (named.contains(logged) ? Stream.of(logged) : named.stream())
            .filter(ids::contains)
            .toList();
    if (heads.size() != 1) {
      throw new IllegalArgumentException(
          heads.isEmpty()
              ? "its current snapshot is not among its snapshots"
              : CURRENT + " and main name different snapshots");
    }
    return heads.get(0);
  }

  private static long id(JsonNode id) {
    if (!id.isIntegralNumber() && !id.asText("?").isEmpty()) {
      throw new IllegalArgumentException("the id of its current snapshot is not a whole number");
    }
    return id.asLong(NONE);
  }

  /** Writers without optional numbers put 0 or -1 for "not set". A tag keeps no ancestors. */
  private static void dropVoidRetention(ObjectNode ref) {
    if (ref.path("type").asText().equalsIgnoreCase("tag")) {
      ref.remove(List.of("min-snapshots-to-keep", "max-snapshot-age-ms"));
    }
    Stream.of("min-snapshots-to-keep", "max-snapshot-age-ms", "max-ref-age-ms")
        .filter(key -> ref.path(key).asLong() <= 0)
        .forEach(ref::remove);
  }
}
