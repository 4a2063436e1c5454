package dev.bergwatch.job.benchmarks;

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
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
    this(tables, every, headAfter(change), Long.MAX_VALUE, table -> {});
  }

  /** One append to each table, at 10 a second. What follows each is no part of the commit. */
  static Commits appendToEach(List<Table> tables, Consumer<Table> afterwards) {
    return new Commits(
        tables, Duration.ofMillis(100), headAfter(WideTable::appendOne), tables.size(), afterwards);
  }

  static Commits ofCopies(List<RecordedTable.Copy> tables, Duration every) {
    return new Commits(
        tables, every, (table, random) -> table.commit(), Long.MAX_VALUE, table -> {});
  }

  private static BiFunction<Table, Random, String> headAfter(BiConsumer<Table, Random> change) {
    return (table, random) -> {
      change.accept(table, random);
      return FolderTable.head(table);
    };
  }

  private <T> Commits(
      List<T> tables,
      Duration every,
      BiFunction<T, Random, String> change,
      long limit,
      Consumer<T> afterwards) {
    Random random = new Random(1);
    List<T> round = new ArrayList<>();
    Runnable commit =
        () -> {
          if (commits.size() >= limit) {
            return;
          }
          if (round.isEmpty()) {
            round.addAll(tables);
            Collections.shuffle(round, random);
          }
          T table = round.remove(round.size() - 1);
          commits.add(new Commit(change.apply(table, random), System.nanoTime()));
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
    return soFar(job);
  }

  /** Of the commits that have arrived. */
  Latency soFar(LiveJob job) {
    double[] seconds =
        commits.stream()
            .flatMap(
                commit ->
                    Stream.ofNullable(job.feed().arrivalOf(commit.metadataFile()))
                        .map(arrival -> arrival - commit.returnedNanos()))
            .mapToDouble(nanos -> nanos / 1e9)
            .sorted()
            .toArray();
    int count = seconds.length;
    return new Latency(
        count, seconds[count / 2], seconds[(int) Math.ceil(0.99 * count) - 1], seconds[count - 1]);
  }
}
