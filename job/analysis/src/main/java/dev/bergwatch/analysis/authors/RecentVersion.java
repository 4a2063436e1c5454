package dev.bergwatch.analysis.authors;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.VersionCompleted;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A version that was reported, with all that a claim or an alert can know it by. */
final class RecentVersion {
  private static final Pattern NUMBERED = Pattern.compile("(\\d{1,18})-.*");

  /** How the table came to the version. The names are stored. */
  enum Step {
    /** By one commit, so its events are all its author's. */
    COMMIT,
    /** Its events may include those of other commits. */
    COALESCED,
    /** It was there when the table was discovered. */
    BASELINE,
    /**
     * The pointer came back to it, or to a fork. Whoever a claim names may only have moved that.
     */
    REWOUND
  }

  final VersionRef ref;
  final Step step;
  final long untilMs;
  boolean afterGap;

  /** The name of the file that a rewind left, to which the pointer may yet return. */
  @Nullable String abandoned;

  List<String> snapshots = List.of();
  List<Long> causes = List.of();

  /** A hash of each property change; null unless the version has no other change. */
  @Nullable List<Long> changes;

  /** As a claim by content has it; null if no such claim can count. */
  @Nullable String content;

  @Nullable String actor;

  private RecentVersion(VersionRef ref, Step step, long untilMs) {
    this.ref = ref;
    this.step = step;
    this.untilMs = untilMs;
  }

  /**
   * @param earlier the table's other recent versions, oldest first
   */
  static RecentVersion of(OpenVersion open, VersionCompleted end, List<RecentVersion> earlier) {
    RecentVersion version = new RecentVersion(open.ref, stepTo(open, end, earlier), open.untilMs);
    String previous = end.previousMetadataFile();
    version.afterGap = open.lostVersions;
    version.causes = List.copyOf(open.causes);
    version.abandoned = open.rewritten && previous != null ? nameOf(previous) : null;
    if (version.step == Step.COMMIT && !end.coalesced()) {
      version.snapshots = List.copyOf(open.snapshots);
      if (open.onlyProperties) {
        version.content = AuthorClaim.contentOf(open.properties);
        version.changes =
            open.properties.entrySet().stream()
                .map(change -> Fingerprint.of(change.getKey(), change.getValue()).high())
                .toList();
      }
    }
    return version;
  }

  /** Whether a request for just the other's property changes could have made this version. */
  boolean rivals(RecentVersion other) {
    // A key that already has the requested value shows no change, so fewer changes fit too.
    return step == Step.COALESCED
        || step == Step.REWOUND
        || (changes != null && other.changes != null && other.changes.containsAll(changes));
  }

  private static Step stepTo(OpenVersion open, VersionCompleted end, List<RecentVersion> earlier) {
    String name = open.ref.fileName();
    if (open.rewritten
        || earlier.stream()
            .anyMatch(each -> name.equals(each.ref.fileName()) || name.equals(each.abandoned))) {
      return Step.REWOUND;
    }
    String previous = end.previousMetadataFile();
    if (previous == null && !open.created) {
      return Step.BASELINE;
    }
    // A gap can also cut a version short, and the next one then reports the rest of it.
    if (open.lostVersions || (!earlier.isEmpty() && earlier.get(earlier.size() - 1).afterGap)) {
      return Step.COALESCED;
    }
    return !end.coalesced() || (previous != null && isNext(nameOf(previous), name))
        ? Step.COMMIT
        : Step.COALESCED;
  }

  /** Where a catalog keeps no log, as Nessie, only the numbers show that nothing came between. */
  private static boolean isNext(String previous, String name) {
    Matcher before = NUMBERED.matcher(previous);
    Matcher after = NUMBERED.matcher(name);
    return before.matches()
        && after.matches()
        && Long.parseLong(before.group(1)) + 1 == Long.parseLong(after.group(1));
  }

  private static String nameOf(String location) {
    return new VersionRef(location, 0).fileName();
  }

  static void write(StateWriter out, RecentVersion version) {
    out.text(version.ref.location()).number(version.ref.lastUpdatedMs());
    out.constant(version.step).number(version.untilMs);
    out.flag(version.afterGap).optionalText(version.abandoned);
    out.list(version.snapshots, StateWriter::text).list(version.causes, StateWriter::bits);
    out.optional(version.changes, (to, changes) -> to.list(changes, StateWriter::bits));
    out.optionalText(version.content).optionalText(version.actor);
  }

  static RecentVersion read(StateReader in) {
    RecentVersion version =
        new RecentVersion(
            new VersionRef(in.text(), in.number()), in.constant(Step.class), in.number());
    version.afterGap = in.flag();
    version.abandoned = in.optionalText();
    version.snapshots = in.list(StateReader::text);
    version.causes = in.list(StateReader::bits);
    version.changes = in.optional(from -> from.list(StateReader::bits));
    version.content = in.optionalText();
    version.actor = in.optionalText();
    return version;
  }
}
