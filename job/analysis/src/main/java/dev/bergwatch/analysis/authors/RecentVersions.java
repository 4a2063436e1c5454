package dev.bergwatch.analysis.authors;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.authors.RecentVersion.Step;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import dev.bergwatch.model.event.VersionCompleted;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's last versions, and which of them a claim or an alert means. */
final class RecentVersions {
  static final int MAX_VERSIONS = 64;

  private final List<RecentVersion> versions = new ArrayList<>();
  private @Nullable OpenVersion open;

  /** When a discovered table was first watched. */
  private long historyEndMs;

  /** Takes one of a version's events. */
  void add(ChangeEvent event, long nowMs) {
    if (event.data() instanceof Gap gap
        && (gap.reason() == Gap.Reason.FILES_UNAVAILABLE
            || gap.reason() == Gap.Reason.DELIVERY_UNCERTAIN)) {
      return; // These lose no version.
    }
    if (event.data() instanceof TableBaseline baseline && baseline.watchedSince() != null) {
      historyEndMs = Instant.parse(baseline.watchedSince()).toEpochMilli();
    }
    VersionRef ref =
        new VersionRef(requireNonNull(event.metadataFile()), event.time().toEpochMilli());
    OpenVersion version = open != null && open.ref.equals(ref) ? open : new OpenVersion(ref);
    version.add(event);
    version.untilMs =
        Retention.until(
            nowMs, ref.lastUpdatedMs() < historyEndMs ? Retention.HISTORY : Retention.RECENT);
    open = version;
    if (event.type() == EventType.VERSION_COMPLETED) {
      versions.add(RecentVersion.of(version, event.data(VersionCompleted.class), versions));
      open = null;
      if (versions.size() > MAX_VERSIONS) {
        versions.remove(0);
      }
    }
  }

  /** The versions that have what the claim names. */
  List<RecentVersion> named(AuthorClaim claim) {
    Predicate<RecentVersion> fits =
        switch (claim.evidence()) {
          case HOOK, STORAGE, CLOUDTRAIL, NESSIE_COMMITTER, NESSIE_AUTHOR ->
              version -> version.ref.fileName().equals(claim.version());
          case SNAPSHOT -> version -> version.snapshots.contains(claim.version());
          case CONTENT -> version -> claim.version().equals(version.content);
        };
    return versions.stream().filter(fits).toList();
  }

  /** The one version that the claim can be about, if that has no author yet. */
  @Nullable RecentVersion provenBy(AuthorClaim claim) {
    List<RecentVersion> named = named(claim);
    if (named.size() != 1) {
      return null;
    }
    RecentVersion version = named.get(0);
    boolean doubtful =
        switch (claim.evidence()) {
          case CONTENT ->
              versions.stream().anyMatch(other -> !other.equals(version) && other.rivals(version));
          // Any edit of a Glue table repeats its location, and a baseline's own record came before.
          case CLOUDTRAIL -> version.step == Step.BASELINE;
          case HOOK, STORAGE, NESSIE_COMMITTER, NESSIE_AUTHOR, SNAPSHOT -> false;
        };
    return doubtful || version.step == Step.REWOUND || version.actor != null ? null : version;
  }

  /** Whether a version that comes after the claim could be the one that it means. */
  static boolean canPrecede(AuthorClaim claim) {
    // A content, or a name such as v7, could as well be that of someone else's later commit.
    return claim.evidence() != Evidence.CONTENT
        && !new VersionRef(claim.version(), 0).hasReusableName();
  }

  @Nullable RecentVersion withCause(long cause) {
    return versions.stream().filter(each -> each.causes.contains(cause)).findFirst().orElse(null);
  }

  void expire(long nowMs) {
    versions.removeIf(version -> version.untilMs <= nowMs);
    open = open != null && open.untilMs <= nowMs ? null : open;
  }

  LongStream deadlines() {
    return LongStream.concat(
        versions.stream().mapToLong(version -> version.untilMs),
        Stream.ofNullable(open).mapToLong(version -> version.untilMs));
  }

  void write(StateWriter out) {
    out.list(versions, RecentVersion::write).optional(open, OpenVersion::write);
    out.number(historyEndMs);
  }

  void read(StateReader in) {
    versions.addAll(in.list(RecentVersion::read));
    open = in.optional(OpenVersion::read);
    historyEndMs = in.number();
  }
}
