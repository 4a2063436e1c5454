package dev.bergwatch.cli.local;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.checkpoint.CheckpointFailureManager;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches over an in-process job.
 *
 * <p>A failure before the first checkpoint ends the run, since it comes from the configuration or
 * the saved state and would only recur. After that Flink restarts the job for as long as it takes,
 * and each failure is logged as one line.
 */
final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

  private static final Duration QUICK_LOOK = Duration.ofMillis(100);
  private static final Duration SLOW_LOOK = Duration.ofSeconds(1);

  /** The source announces a table only once a checkpoint holds where that table starts. */
  private static final Duration EARLY_CHECKPOINTS_FOR = Duration.ofSeconds(10);

  private static final Duration EARLY_CHECKPOINT_GAP = Duration.ofMillis(200);
  private static final Duration MAX_EARLY_CHECKPOINT_GAP = Duration.ofSeconds(1);

  private static final Duration STARTUP_GRACE = Duration.ofSeconds(5);

  private final LocalCluster cluster;
  private final JobID job;
  private final StateDir state;
  private final GuardedOutput output;

  private @Nullable Instant firstCheckpoint;
  private CompletableFuture<?> earlyCheckpoint = CompletableFuture.completedFuture(null);
  private Duration earlyGap = EARLY_CHECKPOINT_GAP;
  private long reportedFailureMs;
  private long checkpointsAtFailure = -1;

  Supervisor(LocalCluster cluster, JobID job, StateDir state, GuardedOutput output) {
    this.cluster = cluster;
    this.job = job;
    this.state = state;
    this.output = output;
  }

  /**
   * Returns when {@code until} has completed.
   *
   * @param hurry whether to keep checkpoints coming quickly throughout, and not only at the start
   */
  void watch(CompletableFuture<?> until, boolean hurry) {
    while (!until.isDone()) {
      boolean early =
          hurry
              || firstCheckpoint == null
              || Instant.now().isBefore(firstCheckpoint.plus(EARLY_CHECKPOINTS_FOR));
      look(early);
      pause(until, early ? QUICK_LOOK : SLOW_LOOK);
    }
  }

  /** A savepoint needs running tasks, so a stop right after the start waits a little for them. */
  void awaitStartup() {
    Instant deadline = Instant.now().plus(STARTUP_GRACE);
    while (firstCheckpoint == null && Instant.now().isBefore(deadline)) {
      look(true);
      pause(new CompletableFuture<>(), QUICK_LOOK);
    }
  }

  private void look(boolean early) {
    output.check();
    LocalCluster.Status status;
    try {
      status = cluster.status(job).join();
    } catch (CompletionException | IllegalStateException e) {
      if (ExceptionUtils.findThrowable(e, TimeoutException.class).isPresent()) {
        // A long pause of the whole process, such as a laptop's sleep, says nothing of the job.
        return;
      }
      throw ended(Failures.describe(e));
    }
    if (status.checkpoints() > 0 && firstCheckpoint == null) {
      firstCheckpoint = Instant.now();
      state.positionSaved();
    }
    ErrorInfo failure = status.failure();
    if (failure != null && failure.getTimestamp() > reportedFailureMs) {
      report(failure, status);
    } else if (checkpointsAtFailure >= 0 && status.checkpoints() > checkpointsAtFailure) {
      checkpointsAtFailure = -1;
      LOG.info("The job has recovered");
    }
    if (status.state().isTerminalState()) {
      throw ended("Flink reports it as " + status.state());
    }
    if (early && status.state() == JobStatus.RUNNING && earlyCheckpoint.isDone()) {
      triggerEarlyCheckpoint();
    }
  }

  /** It fails harmlessly while tasks are still starting; then the next look tries again. */
  private void triggerEarlyCheckpoint() {
    if (firstCheckpoint != null && earlyGap.compareTo(MAX_EARLY_CHECKPOINT_GAP) < 0) {
      earlyGap = earlyGap.plus(QUICK_LOOK.dividedBy(2));
    }
    Executor afterGap =
        CompletableFuture.delayedExecutor(earlyGap.toMillis(), TimeUnit.MILLISECONDS);
    earlyCheckpoint = cluster.triggerCheckpoint(job).thenRunAsync(() -> {}, afterGap);
  }

  private void report(ErrorInfo failure, LocalCluster.Status status) {
    output.check();
    Throwable cause = failure.getException().deserializeError(getClass().getClassLoader());
    String why = Failures.describe(cause);
    // Flink's words for this name no cause. CheckpointFailureLog has logged it.
    boolean cannotSave =
        why.contains(CheckpointFailureManager.EXCEEDED_CHECKPOINT_TOLERABLE_FAILURE_MESSAGE);
    if (firstCheckpoint == null && cannotSave) {
      throw new SetupException(
          "Cannot save a checkpoint in " + state.run(),
          "The warning above has the cause; if the disk is full, free some space and run again");
    }
    if (firstCheckpoint == null) {
      throw ExceptionUtils.findThrowable(cause, SetupException.class)
          .orElseGet(() -> failedToStart(why));
    }
    if (status.state().isTerminalState()) {
      throw ended(why);
    }
    reportedFailureMs = failure.getTimestamp();
    checkpointsAtFailure = status.checkpoints();
    LOG.warn(
        "The job restarts from its last checkpoint: {}",
        cannotSave ? "it could not save a new one in " + state.run() : why);
  }

  private SetupException failedToStart(String why) {
    return state
        .position()
        .map(
            saved ->
                new SetupException(
                    "Cannot resume from %s: %s".formatted(saved, why), state.repairAdvice()))
        .orElseGet(() -> ended(why));
  }

  private static SetupException ended(String why) {
    return new SetupException(
        "The job has failed: " + why, "Run it with --verbose for Flink's log");
  }

  private static void pause(CompletableFuture<?> until, Duration atMost) {
    until.copy().completeOnTimeout(null, atMost.toMillis(), TimeUnit.MILLISECONDS).join();
  }
}
