package dev.bergwatch.job.benchmarks;

import dev.bergwatch.connectors.control.CommandSender;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.iceberg.Table;

/** What is measured of a job on the {@link Lake}, whatever the catalog. */
final class LakeRun {
  /**
   * By default maintenance reads the manifests of every table at first sight, for hours at this
   * size. The checks are put off and not switched off, so that their state stays in the checkpoint.
   */
  static final String SETTINGS = "maintenance: {settle: 24h, max-wait: 24h}";

  private static final int CHECKPOINT_BYTES_PER_TABLE = 1_536;
  private static final double DISCOVERY_SLACK = 1.2;

  private final Bench bench;
  private final Lake lake;
  private final LiveJob job;
  private final IntFunction<Table> opener;
  private final PrimitiveIterator.OfInt picks;

  /** The opener gives a writer's view of a table that has been materialized. */
  LakeRun(Bench bench, Lake lake, LiveJob job, IntFunction<Table> opener) {
    this.bench = bench;
    this.lake = lake;
    this.job = job;
    this.opener = opener;
    this.picks = new Random(1).ints(0, lake.size()).distinct().iterator();
    bench.note("not the default: %s", SETTINGS);
  }

  /** The least time in which every table can be polled once. */
  double roundSeconds(int budget) {
    return (double) lake.size() / budget;
  }

  /** Timed from the job's first request to the catalog. */
  void discovery(Callable<Boolean> catalogWasAsked, int budget) {
    job.until(catalogWasAsked);
    long start = System.nanoTime();
    for (int fifth = 1; fifth < 5; fifth++) {
      int tables = lake.size() * fifth / 5;
      job.until(() -> job.feed().tablesDiscovered() >= tables);
      bench.note("%,d tables after %.0f s", tables, Bench.secondsSince(start));
    }
    job.until(() -> job.feed().tablesDiscovered() >= lake.size());
    double seconds = Bench.secondsSince(start);
    double times = seconds / roundSeconds(budget);
    String result =
        String.format(
            Locale.ROOT,
            "discovery: %,d tables in %.1f s, %.2f times what %,d polls a second allow",
            lake.size(),
            seconds,
            times,
            budget);
    if (budget == LiveJob.BUDGET) {
      bench.target(times <= DISCOVERY_SLACK, "%s (at most %.1f)", result, DISCOVERY_SLACK);
    } else {
      bench.note("%s (the target is for the default budget)", result);
    }
  }

  void footprint() throws IOException, InterruptedException {
    job.until(job.process()::isCaughtUp);
    long checkpoint = job.checkpoint().bytes();
    bench.target(
        checkpoint <= (long) CHECKPOINT_BYTES_PER_TABLE * lake.size(),
        "checkpoint: %,d bytes, %,d a table (at most %,d)",
        checkpoint,
        checkpoint / lake.size(),
        CHECKPOINT_BYTES_PER_TABLE);
    long heap = job.process().heapBytes();
    bench.note("live heap: %,d MB of 1 GB, %,d bytes a table", heap >> 20, heap / lake.size());
  }

  /** Has the job describe every table, and watches its checkpoints meanwhile. */
  void describe() throws IOException, InterruptedException {
    long start = System.nanoTime();
    CommandSender.describe(KafkaSettings.of(job.brokers()), "benchmark", InstantSource.system());
    double longestWait = 0;
    while (job.feed().count(EventType.TABLE_DESCRIBED) < lake.size()) {
      long since = System.nanoTime();
      job.checkpoint().bytes();
      longestWait = Math.max(longestWait, Bench.secondsSince(since));
    }
    Bench.expect("descriptions", lake.size(), job.feed().count(EventType.TABLE_DESCRIBED));
    bench.note(
        "describe: %.0f s, with checkpoints at most %.1f s apart; live heap then %,d MB",
        Bench.secondsSince(start), longestWait, job.process().heapBytes() >> 20);
  }

  /**
   * Tables at random, none of them picked before: a table that has just changed is polled often.
   */
  List<Table> pick(int wanted) throws IOException {
    List<Table> tables = new ArrayList<>();
    while (tables.size() < Math.min(wanted, lake.size() / 10)) {
      int number = picks.nextInt();
      lake.materialize(number);
      tables.add(opener.apply(number));
    }
    return tables;
  }

  /** A few commits come first, since the job has not yet loaded the code that reads one. */
  void latency(int targetSeconds, Consumer<Table> afterCommit)
      throws IOException, InterruptedException {
    List<Table> warmUp = pick(50);
    List<Table> measured = pick(600);
    bench.note("warm-up: %s", append(warmUp, afterCommit));
    Commits.Latency latency = append(measured, afterCommit);
    bench.target(
        latency.p99() <= targetSeconds, "latency: %s (p99 at most %d s)", latency, targetSeconds);
  }

  private Commits.Latency append(List<Table> tables, Consumer<Table> afterCommit)
      throws InterruptedException {
    long snapshots = job.feed().count(EventType.SNAPSHOT_ADDED);
    long start = System.nanoTime();
    Commits commits = Commits.appendToEach(tables, afterCommit);
    job.until(() -> commits.count() == tables.size());
    bench.note(
        "%d appends, at %.1f a second", tables.size(), tables.size() / Bench.secondsSince(start));
    Commits.Latency latency = commits.finish(job);
    Bench.expect(
        "snapshots", tables.size(), job.feed().count(EventType.SNAPSHOT_ADDED) - snapshots);
    return latency;
  }

  /** Storage reads are counted anew from here. */
  void stop() throws InterruptedException {
    long start = System.nanoTime();
    boolean ended = job.process().stop();
    bench.target(ended, "stop: %.1f s after SIGTERM (without a kill)", Bench.secondsSince(start));
    job.storageReads().forget();
  }

  /** Every table is idle, but those that have had a commit since the stop. */
  void catchUp(List<Table> changed) {
    job.until(job.process()::isCaughtUp);
    long reads = job.storageReads().countExcept(changed);
    bench.target(
        reads == 0,
        "restart: caught up after %.1f s, with %,d storage reads of idle tables (none)",
        job.process().secondsToCatchUp(),
        reads);
    // A job that had lost its state would discover them again.
    long repeated = job.feed().count(EventType.TABLE_DISCOVERED) - lake.size();
    bench.target(repeated == 0, "%,d tables discovered again (none)", repeated);
  }
}
