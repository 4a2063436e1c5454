package dev.bergwatch.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.cli.testing.FlinkApi;
import dev.bergwatch.cli.testing.JobProcess;
import dev.bergwatch.connectors.kafka.Delivery;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.job.config.Config;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Writers commit through a REST catalog onto S3 while the job's process is killed again and again,
 * and everything it depends on fails in turn. The topics must then agree with the writers' ledger.
 */
final class Chaos implements AutoCloseable {
  private static final Duration COMMIT_GAP = Duration.ofMillis(150);

  private static final String IMPATIENT_PRODUCERS =
      "  request.timeout.ms: 5000\n  delivery.timeout.ms: 10000\n  max.block.ms: 10000\n";

  /** What goes wrong during one life of the process, which then ends with SIGKILL. */
  enum Trouble {
    NONE,
    /** Killed before or while it restores. */
    EARLY_DEATH,
    CATALOG_DOWN,
    STORAGE_DOWN,
    BROKER_RESTART,
    /** So long that the producers give up, and the job restarts. */
    BROKER_LONG_GONE,
    /** Killed while the broker is away, with whatever it could not send or commit. */
    BROKER_DOWN
  }

  /** One run of the process. */
  record Life(int parallelism, Trouble trouble) {}

  private final Path folder;
  private final Delivery delivery;
  private final Random random;
  private final S3Server s3 = new S3Server();
  private final RestServer catalog;
  private final EmbeddedBroker broker;
  private final Writers writers;
  private final ScheduledExecutorService writing = Executors.newSingleThreadScheduledExecutor();
  private Future<?> commits;

  Chaos(Path folder, Delivery delivery, int tables, long seed) {
    this.folder = folder;
    this.delivery = delivery;
    this.random = new Random(seed);
    this.catalog = new RestServer(folder.resolve("catalog"), s3);
    this.broker = EmbeddedBroker.start(folder.resolve("kafka"));
    this.writers = new Writers(catalog.lake(), tables, seed);
  }

  /** Plays the lives, lets the job catch up, checks the topics and says what they held. */
  String survive(List<Life> lives) {
    commits =
        writing.scheduleWithFixedDelay(
            writers::commit, 0, COMMIT_GAP.toMillis(), TimeUnit.MILLISECONDS);
    lives.forEach(this::live);
    writing.shutdown();
    await().until(writing::isTerminated);
    try (JobProcess last = new JobProcess(folder, yaml(1), Map.of(), "--once")) {
      assertThat(last.exitCode()).as(last::log).isZero();
    }
    return "%s, %d kills: %s"
        .formatted(
            delivery,
            lives.size(),
            new Audit(Config.parse(yaml(1)).kafka()).against(writers.ledger()));
  }

  private void live(Life life) {
    String yaml = yaml(life.parallelism());
    if (life.trouble() == Trouble.BROKER_LONG_GONE) {
      yaml = yaml.replace("kafka:\n", "kafka:\n" + IMPATIENT_PRODUCERS);
    }
    try (JobProcess job = new JobProcess(folder, yaml, Map.of())) {
      FlinkApi flink = job.api();
      if (life.trouble() == Trouble.EARLY_DEATH) {
        letWritersCommit(job, random.nextInt(8));
        return;
      }
      job.awaitThat("a first checkpoint", () -> flink.checkpoints() > 0);
      letWritersCommit(job, 5 + random.nextInt(15));
      switch (life.trouble()) {
        case CATALOG_DOWN -> failForAStretch(job, catalog.traffic(), 503);
        case STORAGE_DOWN -> failForAStretch(job, s3.traffic(), 500);
        case BROKER_RESTART, BROKER_LONG_GONE -> {
          broker.stop();
          letWritersCommit(job, 10);
          if (life.trouble() == Trouble.BROKER_LONG_GONE) {
            job.awaitThat("a restart", () -> job.log().contains("The job restarts"));
          }
          long before = flink.checkpoints();
          broker.resume();
          job.awaitThat("a checkpoint after the outage", () -> flink.checkpoints() > before);
        }
        case BROKER_DOWN -> {
          broker.stop();
          letWritersCommit(job, 10);
          return;
        }
        default -> {}
      }
      letWritersCommit(job, random.nextInt(10));
    } finally {
      broker.resume();
    }
  }

  private void failForAStretch(JobProcess job, Traffic traffic, int status) {
    traffic.reset();
    traffic.fail(".", status);
    letWritersCommit(job, 10 + random.nextInt(20));
    job.awaitThat("a refused request", () -> traffic.statuses(".").contains(status));
    traffic.reset();
  }

  /** The writers are this run's clock, so a slow machine stretches everything alike. */
  private void letWritersCommit(JobProcess job, int count) {
    int goal = writers.commits() + count;
    job.awaitThat(count + " commits", () -> writers.commits() >= goal || commits.isDone());
    assertThat(commits).as("the writers").isNotDone();
    job.assertAlive();
  }

  private String yaml(int parallelism) {
    return catalog.lake().yaml()
        + """
        watch: {start: earliest, poll-interval: 500ms, discovery-interval: 1s}
        kafka:
          bootstrap.servers: %s
          delivery: %s
          topics: {partitions: 3}
        maintenance: {settle: 1s}
        checkpoint-interval: 1s
        parallelism: %d
        web-ui-port: 0
        """
            .formatted(
                broker.bootstrapServers(),
                delivery == Delivery.EXACTLY_ONCE ? "exactly-once" : "at-least-once",
                parallelism);
  }

  @Override
  public void close() {
    writing.shutdownNow();
    broker.close();
    catalog.close();
    s3.close();
  }
}
