package dev.bergwatch.console.ingest;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.kafka.KafkaProblems;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.console.store.Batch;
import dev.bergwatch.console.store.Loss;
import dev.bergwatch.console.store.Position;
import dev.bergwatch.console.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the topics into the database, on a thread of its own, and outlasts the outages of both. */
public final class Ingester implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Ingester.class);
  private static final Backoff RETRIES = new Backoff(500, 15_000);
  private static final Duration REVIEW_INTERVAL = Duration.ofSeconds(5);
  private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(10);

  private final KafkaSettings kafka;
  private final Store store;
  private final Describer describer;
  private final Duration retention;
  private final InstantSource clock;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = Threads.named("console-ingest").newThread(this::run);
  private final ExecutorService writer = Threads.pool("console-store", 1);
  private volatile IngestStatus status = IngestStatus.STARTING;
  private int failures;
  private Instant nextExpiry = Instant.MIN;

  public Ingester(
      KafkaSettings kafka,
      Store store,
      Describer describer,
      Duration retention,
      InstantSource clock) {
    this.kafka = kafka;
    this.store = store;
    this.describer = describer;
    this.retention = retention;
    this.clock = clock;
  }

  public void start() {
    thread.start();
  }

  public IngestStatus status() {
    return status;
  }

  /** Waits for the transaction in hand. */
  @Override
  public void close() {
    closed.countDown();
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread);
    writer.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(writer);
  }

  private void run() {
    long pauseMs = 0;
    try {
      while (!closed.await(pauseMs, TimeUnit.MILLISECONDS)) {
        pauseMs = attempt();
      }
    } catch (InterruptedException closing) {
      LOG.debug("Stopped reading the topics");
    }
  }

  /** Reads until it must start again from the stored positions. Returns the pause before that. */
  private long attempt() {
    try (TopicMerge topics = new TopicMerge(kafka)) {
      return read(topics);
    } catch (InvalidOffsetException deletedMeanwhile) {
      return RETRIES.firstMs();
    } catch (KafkaException e) {
      return failed(Failures.describe(KafkaProblems.explain("read the job's topics", e)));
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.debug("{}", Failures.stackTrace(e));
      // Jdbi's own message quotes the statement's values.
      String cause = Failures.describe(Throwables.getRootCause(e));
      return failed("Cannot store events: " + cause + " Check the database and its disk.");
    }
  }

  private long read(TopicMerge topics) {
    Store.Progress progress = store.progress();
    Loss loss = topics.seek(progress.positions()).orElse(null);
    if (!topics.hasTopics()) {
      failed("Kafka has none of the job's topics. Start the job, or check kafka.topics.");
      return RETRIES.firstMs();
    }
    if (loss != null) {
      LOG.warn("Kafka no longer has records of {} that the console had not stored", loss.topics());
    }
    long number = progress.batch();
    Set<Position> stored = Set.copyOf(progress.positions());
    Future<Boolean> writing = CompletableFuture.completedFuture(true);
    Instant nextReview = Instant.MIN;
    while (closed.getCount() > 0) {
      // The next batch is fetched and parsed while the last one is written.
      Batch batch = store.parse(loss, topics.poll());
      List<Position> moved =
          topics.positions().stream().filter(Predicate.not(stored::contains)).toList();
      if (!Threads.join(writing)) {
        // Another console on this database is doing the work.
        working(0);
        return REVIEW_INTERVAL.toMillis();
      }
      if (loss == null && clock.instant().isAfter(nextReview)) {
        if (!topics.isCurrent()) {
          return 0;
        }
        describer.review(topics.unread() == 0);
        store.closeOldAlerts();
        nextReview = clock.instant().plus(REVIEW_INTERVAL);
      }
      if (clock.instant().isAfter(nextExpiry) && !store.expire(retention)) {
        nextExpiry = clock.instant().plus(EXPIRY_INTERVAL);
      }
      boolean idle = loss == null && moved.isEmpty();
      if (idle || number > progress.batch()) {
        working(topics.unread() + batch.size());
      }
      if (!idle) {
        long next = number++;
        writing = writer.submit(() -> store.write(next, batch, moved));
        loss = null;
        stored = Set.copyOf(topics.positions());
      }
    }
    return 0;
  }

  private void working(long unread) {
    if (failures > 0) {
      LOG.info("The console is storing events");
    }
    failures = 0;
    status = new IngestStatus(unread, null, describer.state());
  }

  private long failed(String trouble) {
    if (failures++ == 0 && closed.getCount() > 0) {
      LOG.warn("{} The console keeps trying.", trouble);
    }
    status = new IngestStatus(status.unread(), trouble, status.describing());
    return RETRIES.delayMs(failures);
  }
}
