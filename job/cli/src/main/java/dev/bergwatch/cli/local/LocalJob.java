package dev.bergwatch.cli.local;

import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.HostLink;
import dev.bergwatch.job.pipeline.LineOutput;
import dev.bergwatch.job.pipeline.Pipeline;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The job inside this process, resumed from its {@code state-dir}. Every method fails with {@link
 * SetupException}, or with what the output threw.
 */
public final class LocalJob implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalJob.class);

  /** With the shutdown, within the time that {@code StopSignal} allows. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(20);

  /** At the end of a catch-up nobody is in a hurry, and the feeds may have work to finish. */
  private static final Duration DRAIN_WAIT = Duration.ofMinutes(10);

  private static final Duration SHUTDOWN_WAIT = Duration.ofSeconds(6);

  private final StateDir state;
  private final GuardedOutput output;
  private final CompletableFuture<List<String>> caughtUp = new CompletableFuture<>();
  private final HostLink link;
  private final Configuration options;
  private final LocalCluster cluster;
  private final JobID id = new JobID();
  private final Supervisor supervisor;

  private LocalJob(Config config, StateDir state, LineOutput output) {
    this.state = state;
    this.options = LocalOptions.of(config, state);
    this.cluster = new LocalCluster(options);
    this.output = new GuardedOutput(output);
    this.link =
        HostLink.open(this.output, caughtUp::complete, () -> Optional.of(cluster.metrics()));
    this.supervisor = new Supervisor(cluster, id, state, this.output);
  }

  /** Takes the state folder, makes sure of Kafka and its topics, and submits the job. */
  public static LocalJob start(Config config, LineOutput output) {
    StateDir state = StateDir.open(config.stateDir());
    LocalJob job = null;
    try {
      checkKafka(config);
      job = new LocalJob(config, state, output);
      job.submit(config);
      return job;
    } catch (Exception e) {
      if (job == null) {
        state.close();
      } else {
        job.close();
      }
      throw e instanceof SetupException known
          ? known
          : new SetupException(
              "Cannot start Flink: " + Failures.describe(e),
              "Check web-ui-port and the flink section of the configuration");
    }
  }

  public URI webUi() {
    return cluster.getRestAddress().join();
  }

  /** The checkpoint or savepoint that this run began at. */
  public Optional<Path> resumedFrom() {
    return state.position();
  }

  /**
   * Completes when every table has been reported up to its head or is failing, with a line for each
   * failing table or catalog.
   */
  public CompletableFuture<List<String>> caughtUp() {
    return caughtUp.copy();
  }

  /** Keeps the job running, and returns when {@code until} completes. */
  public void superviseUntil(CompletableFuture<?> until) {
    supervisor.watch(until, false);
  }

  /** Runs until {@code stop} completes, then saves the position. */
  public void runUntil(CompletableFuture<?> stop) {
    superviseUntil(stop);
    save(false, STOP_WAIT);
  }

  /** Runs until it has caught up, or {@code stop} completes, then saves the position. */
  public void runOnce(CompletableFuture<?> stop) {
    supervisor.watch(CompletableFuture.anyOf(stop, caughtUp), true);
    boolean complete = !stop.isDone();
    save(complete, complete ? DRAIN_WAIT : STOP_WAIT);
  }

  /** Ends the job where it is. Unless it has saved its position, that is its last checkpoint. */
  @Override
  public void close() {
    try {
      cluster.closeAsync().get(SHUTDOWN_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.debug("Flink did not shut down in order: {}", Failures.describe(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      link.close();
      state.close();
    }
  }

  private static void checkKafka(Config config) {
    KafkaSettings kafka = config.kafka();
    if (kafka != null) {
      try (KafkaCluster brokers = KafkaCluster.connect(kafka)) {
        brokers.ensureTopics(Pipeline.topics(config));
      }
    }
  }

  private void submit(Config config) throws Exception {
    Files.createDirectories(state.scratch());
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
    Pipeline.addTo(env, config, link);
    StreamGraph graph = env.getStreamGraph();
    graph.setJobName(Pipeline.NAME);
    JobGraph job = graph.getJobGraph(getClass().getClassLoader(), id);
    cluster.start();
    cluster.submitJob(job).get();
  }

  /** A savepoint that stops the job: nothing is sent after it, and its transactions commit. */
  private void save(boolean drain, Duration wait) {
    supervisor.awaitStartup();
    try {
      cluster
          .stopWithSavepoint(id, StateDir.uriOf(state.run()), drain, SavepointFormatType.CANONICAL)
          .get(wait.toMillis(), TimeUnit.MILLISECONDS);
      state.positionSaved();
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      output.check();
      String why =
          e instanceof TimeoutException
              ? "no savepoint completed within " + wait.toSeconds() + " s"
              : Failures.describe(e);
      throw new SetupException(
          "Stopped without saving the position: " + why,
          "Run again: it resumes from the last checkpoint, and nothing is lost");
    }
  }
}
