package dev.bergwatch.console.ingest;

import dev.bergwatch.analysis.alerts.JobStatus;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.console.store.Store;
import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks the job for every table's present state when the console has missed events, or when the
 * heartbeats keep counting other tables than it has. No event says that a table left the globs.
 */
public final class Describer {
  private static final Duration ASK_AGAIN = Duration.ofMinutes(5);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);

  /** A heartbeat and the events around it can disagree for a moment. */
  private static final Duration DISAGREEMENT = Duration.ofMinutes(2);

  private final Store store;
  private final Supplier<JobStatus> job;
  private final Supplier<String> describe;
  private final InstantSource clock;
  private Instant nextAsk = Instant.MIN;
  private @Nullable String state;

  /** The tables that the job watches, less those that the console is sure of. */
  private long difference;

  private Instant differenceSince = Instant.MIN;

  /** A difference that one description did not mend is not worth another. */
  private long differenceAskedAbout;

  /**
   * @param describe sends the command, and returns its id
   */
  public Describer(
      Store store, Supplier<JobStatus> job, Supplier<String> describe, InstantSource clock) {
    this.store = store;
    this.job = job;
    this.describe = describe;
    this.clock = clock;
  }

  /** What to tell the console's users; null when nothing is awaited. */
  @Nullable String state() {
    return state;
  }

  /**
   * @param caughtUp whether all that Kafka has is stored
   */
  void review(boolean caughtUp) {
    Store.Coverage coverage = store.coverage();
    if (coverage.describeWanted()) {
      // An answer may be among the records that are still to be read.
      if (state == null || (caughtUp && clock.instant().isAfter(nextAsk))) {
        ask(() -> {});
      }
      return;
    }
    state = null;
    JobStatus status = job.get();
    if (caughtUp
        && status.state() != JobStatus.State.SILENT
        && status.sum(Heartbeat::tablesBehind) == 0) {
      compare(coverage, status.sum(Heartbeat::tablesWatched) - coverage.confirmed());
    }
  }

  private void compare(Store.Coverage coverage, long found) {
    Instant now = clock.instant();
    if (found != difference) {
      difference = found;
      differenceSince = now;
    }
    if (found == 0) {
      differenceAskedAbout = 0;
      if (coverage.unconfirmed() > 0) {
        store.unwatchUnconfirmed();
      }
    } else if (found != differenceAskedAbout
        && now.isAfter(differenceSince.plus(DISAGREEMENT))
        && now.isAfter(nextAsk)
        && ask(store::doubtTables)) {
      differenceAskedAbout = found;
    }
  }

  /**
   * Returns whether the command went out. The action then runs, before its answer can be stored.
   */
  private boolean ask(Runnable onceSent) {
    try {
      String commandId = describe.get();
      onceSent.run();
      store.describeAsked(commandId);
      state =
          "The console has asked the job for every table's present state, and is waiting for it.";
      nextAsk = clock.instant().plus(ASK_AGAIN);
      return true;
    } catch (SetupException e) {
      state =
          "The console cannot ask the job for the tables' present state. " + Failures.describe(e);
      nextAsk = clock.instant().plus(AFTER_FAILURE);
      return false;
    }
  }
}
