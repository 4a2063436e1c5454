package dev.bergwatch.cli.local;

import dev.bergwatch.job.config.Config;
import java.io.File;
import java.time.Duration;
import java.util.Objects;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;

/** Flink's options for an in-process run: our defaults, then the user's, then where state goes. */
final class LocalOptions {
  private static final String LOOPBACK = "127.0.0.1";

  private LocalOptions() {}

  static Configuration of(Config config, StateDir state) {
    Configuration options =
        new Configuration()
            .set(RestOptions.ADDRESS, LOOPBACK)
            .set(RestOptions.BIND_ADDRESS, LOOPBACK)
            .set(RestOptions.BIND_PORT, Objects.toString(config.webUiPort(), "0"))
            .set(JobManagerOptions.ADDRESS, LOOPBACK)
            .set(JobManagerOptions.BIND_HOST, LOOPBACK)
            .set(TaskManagerOptions.HOST, LOOPBACK)
            .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
            .set(WebOptions.SUBMIT_ENABLE, false)
            .set(WebOptions.CANCEL_ENABLE, false)
            .set(CoreOptions.DEFAULT_PARALLELISM, 1)
            // Flink's 4 KB makes a large checkpoint cost a system call for every few tables.
            .set(CheckpointingOptions.FS_WRITE_BUFFER_SIZE, 256 << 10)
            // In one process a flush is only a notification, while any other interval has a thread
            // for each edge of the job wake up, whether or not there is an event.
            .set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ZERO)
            // Without end: whatever has failed may come back.
            .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
            .set(
                RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
                Duration.ofSeconds(15));
    String scratch = state.scratch().toString();
    // Flink reads the option as a list, with either separator.
    if (!scratch.contains(",") && !scratch.contains(File.pathSeparator)) {
      options.set(CoreOptions.TMP_DIRS, scratch).set(WebOptions.TMP_DIR, scratch);
    }

    config.flink().forEach(options::setString);

    Integer parallelism = config.parallelism();
    if (parallelism != null) {
      options.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    }
    options
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, StateDir.uriOf(state.run()))
        .set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, false)
        .set(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    state
        .position()
        .ifPresent(
            saved -> options.set(StateRecoveryOptions.SAVEPOINT_PATH, StateDir.uriOf(saved)));
    return options;
  }
}
