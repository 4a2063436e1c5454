package dev.bergwatch.cli.testing;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.cli.local.LocalJob;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.LineOutput;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * The real job inside the test's process, as {@code bergwatch run} runs it. {@link #close} stops it
 * cleanly, so that another one with the same folder resumes.
 */
public final class RunningJob implements AutoCloseable {
  /** A {@code watch} section that makes no test wait. Its settings may be added to. */
  public static final String QUICK_WATCH =
      """
      watch:
        poll-interval: 100ms
        discovery-interval: 200ms
        drop-after: 1s
      """;

  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Config config;
  private final Queue<byte[]> printed = new ConcurrentLinkedQueue<>();
  private final Map<Topic, TopicReader> readers = new EnumMap<>(Topic.class);
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private final LocalJob job;
  private final CompletableFuture<Void> running;

  private RunningJob(Path folder, String yaml, BiConsumer<LocalJob, CompletableFuture<Void>> run) {
    config = Config.load(configuration(folder, yaml));
    job = LocalJob.start(config, new Collected());
    running =
        CompletableFuture.runAsync(() -> run.accept(job, stop), task -> new Thread(task).start());
  }

  /**
   * Starts the job, and returns when it has caught up with the tables as they are.
   *
   * @param yaml the configuration, without {@code state-dir} and {@code checkpoint-interval}
   */
  public static RunningJob start(Path folder, String yaml) {
    RunningJob started = new RunningJob(folder, yaml, LocalJob::runUntil);
    try {
      CompletableFuture.anyOf(started.job.caughtUp(), started.running)
          .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
          .join();
      return started;
    } catch (RuntimeException e) {
      started.kill();
      throw e;
    }
  }

  /** As {@code run --once}. The job has ended, and what it sent can be read. */
  public static RunningJob once(Path folder, String yaml) {
    RunningJob started = new RunningJob(folder, yaml, LocalJob::runOnce);
    try {
      started.running.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
      return started;
    } finally {
      started.job.close();
    }
  }

  /** Writes the configuration file that {@link #start} would use. */
  public static Path configuration(Path folder, String yaml) {
    String state = new TextNode(folder.resolve("state").toString()).toString();
    String interval = yaml.contains("checkpoint-interval") ? "" : "checkpoint-interval: 300ms\n";
    try {
      return Files.writeString(
          Files.createDirectories(folder).resolve("bergwatch.yaml"),
          "%s\nstate-dir: %s\n%s".formatted(yaml, state, interval));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Config config() {
    return config;
  }

  public URI webUi() {
    return job.webUi();
  }

  /** The topic from its beginning, with what earlier runs wrote. */
  public TopicReader topic(Topic topic) {
    return readers.computeIfAbsent(topic, any -> new TopicReader(config.kafka(), topic));
  }

  /** What a job without a {@code kafka} section has printed, without heartbeats. */
  public List<ChangeEvent> printed() {
    return printed.stream()
        .map(ChangeEvent::parse)
        .filter(event -> event.type() != EventType.HEARTBEAT)
        .toList();
  }

  /** Waits until so many events of a type are printed, and returns those there are. */
  public List<ChangeEvent> awaitPrinted(EventType type, int count) {
    return await(count + " of " + type.shortName())
        .atMost(PATIENCE)
        .until(
            () -> printed().stream().filter(event -> event.type() == type).toList(),
            found -> found.size() >= count);
  }

  /** Stops the job with a savepoint. Its topics can still be read. */
  public void stop() {
    stop.complete(null);
    try {
      running.join();
    } finally {
      job.close();
    }
  }

  /** Ends the job without a savepoint, so that the next run resumes from a checkpoint. */
  public void kill() {
    running.cancel(false);
    job.close();
  }

  @Override
  public void close() {
    readers.values().forEach(TopicReader::close);
    if (!running.isCancelled()) {
      stop();
    }
  }

  private final class Collected implements LineOutput {
    @Override
    public void println(byte[] line) {
      printed.add(line);
    }

    @Override
    public void flush() {}
  }
}
