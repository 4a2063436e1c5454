package dev.bergwatch.job.benchmarks;

import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** {@code bergwatch run} as a process with a 1 GB heap, between a catalog and a real broker. */
final class LiveJob implements AutoCloseable {
  /** The job's default for {@code max-polls-per-second}. */
  static final int BUDGET = 200;

  /** Three rounds of 100,000 tables at the default budget fit in. */
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final EmbeddedBroker broker;
  private final FolderS3 s3;
  private final ChangesFeed feed;
  private final Path state;
  private final Path config;
  private final Map<String, String> kafka;
  private final Launcher launcher;
  private JobProcess process;

  /** Gives the command that runs the job. */
  interface Launcher {
    ProcessBuilder command(Path config) throws IOException;
  }

  /** The settings are lines of the configuration's {@code watch} section. */
  LiveJob(Bench bench, RestCatalog catalog, String... watch) throws IOException {
    this(
        bench,
        noStorage(bench),
        Map.of(),
        "%s\ncheckpoint-interval: 5s\nwatch: {%s}"
            .formatted(catalog.settings(), String.join(", ", watch)));
  }

  /** The settings are the whole configuration but for Kafka and the state. Closes the storage. */
  LiveJob(Bench bench, FolderS3 s3, Map<String, String> producer, String settings)
      throws IOException {
    this(bench, s3, producer, settings, LiveJob::local);
  }

  LiveJob(
      Bench bench, FolderS3 s3, Map<String, String> producer, String settings, Launcher launcher)
      throws IOException {
    this.launcher = launcher;
    this.s3 = s3;
    state = bench.scratch("state");
    config = bench.scratch("bergwatch.yaml");
    broker = EmbeddedBroker.start(bench.scratch("broker"));
    kafka = new HashMap<>(producer);
    kafka.put("bootstrap.servers", broker.bootstrapServers());
    process = launch(settings);
    feed = new ChangesFeed(broker.bootstrapServers());
  }

  private JobProcess launch(String settings) throws IOException {
    Files.writeString(
        config,
        "kafka: %s\nstate-dir: %s\n%s\n".formatted(json(kafka), json(state.toString()), settings));
    return new JobProcess(s3.reachedBy(launcher.command(config)));
  }

  static ProcessBuilder local(Path config) {
    return Launch.bergwatch("-Xmx1g", "run", "--config", config.toString());
  }

  static FolderS3 noStorage(Bench bench) throws IOException {
    return new FolderS3(bench.scratch("empty-bucket"), Duration.ZERO);
  }

  /** Starts a stopped job again, on the state that it left. */
  void resume(String settings) throws IOException {
    process = launch(settings);
  }

  JobProcess process() {
    return process;
  }

  String brokers() {
    return broker.bootstrapServers();
  }

  ChangesFeed feed() {
    return feed;
  }

  /** What the job has asked for under {@link FolderIO#BUCKET}. */
  Requests storageReads() {
    return s3.reads();
  }

  /** Waits for a condition, and gives up at once if the job dies or reports a loss. */
  void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(PATIENCE)
        .until(
            () -> {
              if (!process.isAlive() || feed.trouble() != null) {
                throw new IllegalStateException(
                    Objects.toString(feed.trouble(), "The job ended") + "\n" + process.log());
              }
              return condition.call();
            });
  }

  /** The next checkpoint to complete. */
  CheckpointSize checkpoint() {
    long since = System.currentTimeMillis();
    List<CheckpointSize> found = new ArrayList<>();
    until(() -> CheckpointSize.since(state, since).map(found::add).isPresent());
    return found.get(0);
  }

  private static String json(Object value) {
    return new String(EventJson.bytes(value), StandardCharsets.UTF_8);
  }

  @Override
  public void close() throws InterruptedException {
    process.stop();
    feed.close();
    s3.close();
    broker.close();
  }
}
