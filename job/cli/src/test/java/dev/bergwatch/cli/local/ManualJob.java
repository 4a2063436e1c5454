package dev.bergwatch.cli.local;

import static org.awaitility.Awaitility.await;

import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.Pipeline;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The job as on a cluster, with no checkpoints but those that the test asks for. */
final class ManualJob implements AutoCloseable {
  private final JobID id = new JobID();
  private final StateDir state;
  private final LocalCluster cluster;

  ManualJob(Config config) throws Exception {
    state = StateDir.open(config.stateDir());
    Files.createDirectories(state.scratch());
    Configuration options = LocalOptions.of(config, state);
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
    Pipeline.addTo(env, config);
    env.enableCheckpointing(Duration.ofDays(365).toMillis());
    cluster = new LocalCluster(options);
    cluster.start();
    cluster.submitJob(env.getStreamGraph().getJobGraph(getClass().getClassLoader(), id)).get();
  }

  /** An attempt fails while the job is starting or restarting, and is then made again. */
  void checkpointUntil(String what, BooleanSupplier condition) {
    await(what)
        .atMost(Duration.ofSeconds(90))
        .pollInSameThread()
        .until(
            () -> {
              cluster.triggerCheckpoint(id).exceptionally(failure -> "").join();
              return condition.getAsBoolean();
            });
  }

  /** Returns when one has completed, so every task is running. */
  void checkpoint() {
    await("a checkpoint")
        .atMost(Duration.ofSeconds(90))
        .ignoreExceptions()
        .until(() -> cluster.triggerCheckpoint(id).join() != null);
  }

  Path stopWithSavepoint() {
    String location =
        cluster
            .stopWithSavepoint(
                id, StateDir.uriOf(state.run()), false, SavepointFormatType.CANONICAL)
            .join();
    return Path.of(URI.create(location));
  }

  @Override
  public void close() throws Exception {
    cluster.close();
    state.close();
  }
}
