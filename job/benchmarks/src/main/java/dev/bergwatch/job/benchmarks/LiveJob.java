package dev.bergwatch.job.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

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
  private JobProcess process;

  /** The settings are lines of the configuration's {@code watch} section. */
  LiveJob(Bench bench, RestCatalog catalog, String... watch) throws IOException {
    this(bench, catalog, Duration.ofSeconds(5), watch);
  }

  LiveJob(Bench bench, RestCatalog catalog, Duration checkpointInterval, String... watch)
      throws IOException {
    this(
        bench,
        new FolderS3(bench.scratch("empty-bucket"), Duration.ZERO),
        Baselines.PRODUCER,
        "%s\ncheckpoint-interval: %s\nwatch: {%s}"
            .formatted(catalog.settings(), checkpointInterval, String.join(", ", watch)));
  }

  /** The settings are the whole configuration but for Kafka and the state. Closes the storage. */
  LiveJob(Bench bench, FolderS3 s3, Map<String, String> producer, String settings)
      throws IOException {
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
    return new JobProcess(
        s3.reachedBy(Launch.bergwatch("-Xmx1g", "run", "--config", config.toString())));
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

  /** The size of the next checkpoint to complete. */
  long checkpointBytes() {
    long since = System.currentTimeMillis();
    AtomicLong bytes = new AtomicLong();
    until(() -> bytes.updateAndGet(none -> checkpointSince(since)) > 0);
    return bytes.get();
  }

  private long checkpointSince(long millis) {
    try (Stream<Path> files = Files.walk(state, 3)) {
      return files
          .filter(file -> file.endsWith("_metadata") && file.toFile().lastModified() > millis)
          .limit(1)
          .flatMap(file -> Stream.of(requireNonNull(file.resolveSibling(".").toFile().listFiles())))
          .mapToLong(file -> file.length())
          .sum();
    } catch (IOException | UncheckedIOException replacedMeanwhile) {
      return 0;
    }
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
