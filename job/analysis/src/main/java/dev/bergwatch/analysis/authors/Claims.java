package dev.bergwatch.analysis.authors;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A table's undecided claims, in the order in which they came. */
final class Claims {
  static final int MAX_CLAIMS = 64;

  /** Time for a second actor's claim to the same content, which the same poll would bring. */
  static final long CONTEST_MS = 250;

  /** Bounded, and with nothing that could break a line or hide a part of it where it is shown. */
  private static final Pattern ACTOR =
      Pattern.compile("[^\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]{1,256}");

  private final List<Pending> pending = new ArrayList<>();

  private record Pending(AuthorClaim claim, long untilMs) {
    boolean byContent() {
      return claim.evidence() == Evidence.CONTENT;
    }

    static void write(StateWriter out, Pending each) {
      out.text(each.claim.actor()).constant(each.claim.evidence()).text(each.claim.version());
      out.number(each.untilMs);
    }

    static Pending read(StateReader in) {
      return new Pending(
          new AuthorClaim(in.text(), in.constant(Evidence.class), in.text()), in.number());
    }
  }

  void add(AuthorClaim claim, RecentVersions versions, long nowMs) {
    if (!ACTOR.matcher(claim.actor()).matches()) {
      return;
    }
    Pending first =
        pending.stream()
            .filter(each -> each.claim().version().equals(claim.version()))
            .findFirst()
            .orElse(null);
    if (first != null) {
      if (first.byContent() && !first.claim().actor().equals(claim.actor())) {
        versions.named(claim).forEach(contested -> contested.content = null);
      }
    } else if (RecentVersions.canPrecede(claim) || versions.provenBy(claim) != null) {
      pending.add(
          new Pending(
              claim,
              claim.evidence() == Evidence.CONTENT
                  ? nowMs + CONTEST_MS
                  : Retention.until(nowMs, Retention.RECENT)));
    }
  }

  /**
   * Decides the claims whose version is there.
   *
   * @param contestsEndMs a claim by content is decided if its time is up by then
   */
  void decide(
      RecentVersions versions, long contestsEndMs, BiConsumer<RecentVersion, AuthorClaim> proven) {
    for (Pending each : List.copyOf(pending)) {
      AuthorClaim claim = each.claim();
      if (each.byContent() ? each.untilMs() <= contestsEndMs : !versions.named(claim).isEmpty()) {
        pending.remove(each);
        RecentVersion version = versions.provenBy(claim);
        if (version != null) {
          version.actor = claim.actor();
          proven.accept(version, claim);
        }
      }
    }
    if (pending.size() > MAX_CLAIMS) {
      pending.remove(0);
    }
  }

  void expire(long nowMs) {
    pending.removeIf(each -> each.untilMs() <= nowMs);
  }

  LongStream deadlines() {
    return pending.stream().mapToLong(Pending::untilMs);
  }

  void write(StateWriter out) {
    out.list(pending, Pending::write);
  }

  void read(StateReader in) {
    pending.addAll(in.list(Pending::read));
  }
}
