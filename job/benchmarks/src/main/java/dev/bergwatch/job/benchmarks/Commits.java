package dev.bergwatch.job.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.concurrent.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.iceberg.Table;

/**
 * A writer that commits to some tables at a steady rate, and how long each commit took to arrive.
 */
final class Commits {
  private record Commit(String metadataFile, long returnedNanos) {}

  /** In seconds. */
  record Latency(int commits, double median, double p99, double worst) {
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%d commits, median %.2f s, p99 %.2f s, worst %.2f s",
          commits,
          median,
          p99,
          worst);
    }
  }

  private final Queue<Commit> commits = new ConcurrentLinkedQueue<>();
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("writer"));
  private final Future<?> writing;

  /** Goes round the tables, in a new order each time so that no table keeps step with its polls. */
  Commits(List<Table> tables, Duration every, BiConsumer<Table, Random> change) {
    this(tables, every, change, Long.MAX_VALUE, table -> {});
  }

  /** One append to each table, at 10 a second. What follows each is no part of the commit. */
  static Commits appendToEach(List<Table> tables, Consumer<Table> afterwards) {
    return new Commits(
        tables, Duration.ofMillis(100), WideTable::appendOne, tables.size(), afterwards);
  }

  private Commits(
      List<Table> tables,
      Duration every,
      BiConsumer<Table, Random> change,
      long limit,
      Consumer<Table> afterwards) {
    Random random = new Random(1);
    List<Table> round = new ArrayList<>();
    Runnable commit =
        () -> {
          if (commits.size() >= limit) {
            return;
          }
          if (round.isEmpty()) {
            round.addAll(tables);
            Collections.shuffle(round, random);
          }
          Table table = round.remove(round.size() - 1);
          change.accept(table, random);
          long returnedNanos = System.nanoTime();
          commits.add(new Commit(FolderTable.head(table), returnedNanos));
          afterwards.accept(table);
        };
    writing = writer.scheduleAtFixedRate(commit, 0, every.toMillis(), TimeUnit.MILLISECONDS);
  }

  static void setProperty(Table table, Random random) {
    table.updateProperties().set("owner", "team-" + random.nextLong()).commit();
  }

  int count() {
    if (writing.isDone() && !writing.isCancelled()) {
      Threads.join(writing);
    }
    return commits.size();
  }

  /** Leaves the commits so far out of the result. */
  void forget() {
    commits.clear();
  }

  void stop() throws InterruptedException {
    writer.shutdown();
    writer.awaitTermination(1, TimeUnit.MINUTES);
  }

  boolean allArrived(LiveJob job) {
    return commits.stream().allMatch(commit -> job.feed().arrivalOf(commit.metadataFile()) != null);
  }

  /** Stops writing, and waits for every commit to be read from Kafka. */
  Latency finish(LiveJob job) throws InterruptedException {
    stop();
    job.until(() -> allArrived(job));
    double[] seconds =
        commits.stream()
            .mapToDouble(
                commit ->
                    (requireNonNull(job.feed().arrivalOf(commit.metadataFile()))
                            - commit.returnedNanos())
                        / 1e9)
            .sorted()
            .toArray();
    int count = seconds.length;
    return new Latency(
        count, seconds[count / 2], seconds[(int) Math.ceil(0.99 * count) - 1], seconds[count - 1]);
  }
}
