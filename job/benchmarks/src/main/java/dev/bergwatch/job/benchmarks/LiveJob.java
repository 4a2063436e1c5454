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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code bergwatch run} as a process with a 1 GB heap, between a catalog and a real broker. */
final class LiveJob implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final EmbeddedBroker broker;
  private final FolderS3 s3;
  private final Process process;
  private final ChangesFeed feed;
  private final Path state;
  private final Path log;

  /** The settings are lines of the configuration's {@code watch} section. */
  LiveJob(Bench bench, RestCatalog catalog, String... watch) throws IOException {
    this(bench, catalog, Duration.ofSeconds(5), watch);
  }

  LiveJob(Bench bench, RestCatalog catalog, Duration checkpointInterval, String... watch)
      throws IOException {
    state = bench.scratch("state");
    log = bench.scratch("job.log");
    broker = EmbeddedBroker.start(bench.scratch("broker"));
    s3 = new FolderS3(bench.scratch("empty-bucket"), Duration.ZERO);
    Map<String, String> kafka = new HashMap<>(Baselines.PRODUCER);
    kafka.put("bootstrap.servers", broker.bootstrapServers());
    String yaml =
        """
        catalogs: {lake: {type: rest, uri: "%s"}}
        kafka: %s
        state-dir: %s
        checkpoint-interval: %s
        watch: {%s}
        """
            .formatted(
                catalog.uri(),
                json(kafka),
                json(state.toString()),
                checkpointInterval,
                String.join(", ", watch));
    Path config = Files.writeString(bench.scratch("bergwatch.yaml"), yaml);
    process =
        s3.reachedBy(Launch.bergwatch("-Xmx1g", "run", "--config", config.toString()))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    feed = new ChangesFeed(broker.bootstrapServers());
  }

  String brokers() {
    return broker.bootstrapServers();
  }

  ChangesFeed feed() {
    return feed;
  }

  /** How often the job has asked for anything under {@link FolderIO#BUCKET}. */
  long storageRequests() {
    return s3.requests();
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
                    Objects.toString(feed.trouble(), "The job ended")
                        + "\n"
                        + Files.readString(log));
              }
              return condition.call();
            });
  }

  /** The job's live objects, after a full collection. */
  long heapBytes() throws IOException, InterruptedException {
    String histogram =
        Launch.output(
            new ProcessBuilder(
                    Launch.jdkTool("jcmd"), Long.toString(process.pid()), "GC.class_histogram")
                .start());
    Matcher total = Pattern.compile("Total +\\d+ +(\\d+)").matcher(histogram);
    if (!total.find()) {
      throw new IllegalStateException("jcmd gave no histogram: " + histogram);
    }
    return Long.parseLong(total.group(1));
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

  /** Ends the job, and leaves the broker running. */
  void stop() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(30, TimeUnit.SECONDS)) {
      process.destroyForcibly().waitFor();
    }
  }

  @Override
  public void close() throws InterruptedException {
    stop();
    feed.close();
    s3.close();
    broker.close();
  }
}
