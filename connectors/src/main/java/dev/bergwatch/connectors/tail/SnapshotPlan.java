package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.RefState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * What a transition has to say about snapshots. It follows from the two digests, so a restore
 * agrees.
 */
final class SnapshotPlan {
  private final @Nullable Digest before;
  private final Digest after;
  private final Ancestry known;
  private final Set<Long> fresh;
  private final Map<String, Set<Long>> branchLines = new TreeMap<>();

  /** Oldest first. */
  private final Set<Long> reachingMain = new LinkedHashSet<>();

  SnapshotPlan(@Nullable Digest before, VersionTransition transition) {
    this.before = before;
    this.after = transition.target();
    this.known = before == null ? Ancestry.EMPTY : before.snapshots();
    this.fresh = new LinkedHashSet<>(transition.newSnapshots());
    if (transition.kind() != VersionTransition.Kind.BASELINE) {
      List<Long> line = new ArrayList<>(lineOf(SnapshotRef.MAIN_BRANCH));
      line.removeIf(id -> known.marked(id, Ancestry.PUBLISHED) || !after.snapshots().contains(id));
      Long oldMain = before == null ? null : before.mainSnapshotId();
      if (oldMain != null && transition.kind() != VersionTransition.Kind.NEXT) {
        // A rewind can bring back snapshots whose marks expired with them.
        line.removeIf(after.snapshots().union(known).lineOf(oldMain)::contains);
      }
      Collections.reverse(line);
      reachingMain.addAll(line);
    }
  }

  /**
   * What a new snapshot's files are relative to.
   *
   * @param snapshotId null for an empty table
   * @param manifestList of that snapshot, where only the old digest still knows it
   * @param standsIn true when the real parent was never seen, so its changes are in this difference
   */
  record Comparison(@Nullable Long snapshotId, @Nullable String manifestList, boolean standsIn) {}

  /**
   * Known snapshots that only now reach main, which are ancestors if anything, then the new ones.
   */
  List<Long> items() {
    return Stream.concat(reachingMain.stream().filter(id -> !fresh.contains(id)), fresh.stream())
        .toList();
  }

  boolean isNew(long id) {
    return fresh.contains(id);
  }

  boolean isAnnounced(long id) {
    return isNew(id) || known.marked(id, Ancestry.ANNOUNCED);
  }

  boolean reachesMain(long id) {
    return reachingMain.contains(id);
  }

  List<String> branchesOf(long id) {
    return after.refs().entrySet().stream()
        .filter(ref -> ref.getValue().branch() && lineOf(ref.getKey()).contains(id))
        .map(Map.Entry::getKey)
        .toList();
  }

  boolean hidesCommits() {
    return fresh.stream().anyMatch(id -> comparisonOf(id).standsIn());
  }

  Comparison comparisonOf(long id) {
    long parent = after.snapshots().parentOf(id);
    if (parent == Ancestry.NO_PARENT) {
      return new Comparison(null, null, false);
    }
    if (before == null || after.snapshots().contains(parent)) {
      return new Comparison(parent, null, false);
    }
    Map<String, RefState> heads = before.refs();
    if (known.contains(parent)) {
      Optional<RefState> head =
          heads.values().stream().filter(ref -> ref.snapshotId() == parent).findAny();
      return new Comparison(parent, head.map(RefState::manifestList).orElse(null), false);
    }
    List<String> branches = branchesOf(id);
    RefState head =
        (branches.contains(SnapshotRef.MAIN_BRANCH) ? Stream.<String>empty() : branches.stream())
            .map(heads::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(heads.get(SnapshotRef.MAIN_BRANCH));
    return head == null
        ? new Comparison(null, null, true)
        : new Comparison(head.snapshotId(), head.manifestList(), true);
  }

  /** Whether applying the file events of each published snapshot takes a mirror to the new main. */
  boolean carriesMirrors() {
    Long oldMain = before == null ? null : before.mainSnapshotId();
    long mirror = oldMain == null ? Ancestry.NO_PARENT : oldMain;
    for (long id : reachingMain) {
      if (after.snapshots().parentOf(id) != mirror
          || !(isNew(id) || known.marked(id, Ancestry.REPORTED))) {
        return false;
      }
      mirror = id;
    }
    return mirror == Objects.requireNonNullElse(after.mainSnapshotId(), Ancestry.NO_PARENT);
  }

  /** The target's snapshots, marked with all that has now been said of them. */
  Ancestry marked(Predicate<Long> reportedInFull) {
    return withMarks(after.snapshots(), fresh, lineOf(SnapshotRef.MAIN_BRANCH), reportedInFull);
  }

  /** The old snapshots and only some of the new: the rest are left for the next version to tell. */
  Ancestry markedUpTo(List<Long> announced, List<Long> published, Predicate<Long> reportedInFull) {
    Set<Long> told = new HashSet<>(announced);
    Ancestry some =
        Ancestry.ofNodes(after.snapshots().nodes().filter(node -> told.contains(node.id())));
    return withMarks(
        known.union(some),
        announced.stream().filter(this::isNew).toList(),
        published,
        reportedInFull);
  }

  private Ancestry withMarks(
      Ancestry snapshots,
      Collection<Long> announced,
      Collection<Long> published,
      Predicate<Long> reportedInFull) {
    return snapshots
        .withMarksOf(known)
        .marking(published, Ancestry.PUBLISHED)
        .marking(announced, Ancestry.ANNOUNCED)
        .marking(
            announced.stream()
                .filter(reportedInFull)
                .filter(id -> !comparisonOf(id).standsIn())
                .toList(),
            Ancestry.REPORTED);
  }

  /** A link that expired in this very version is still known from the old digest. */
  private Set<Long> lineOf(String branch) {
    RefState head = after.refs().get(branch);
    return head == null
        ? Set.of()
        : branchLines.computeIfAbsent(
            branch, name -> after.snapshots().union(known).lineOf(head.snapshotId()));
  }
}
