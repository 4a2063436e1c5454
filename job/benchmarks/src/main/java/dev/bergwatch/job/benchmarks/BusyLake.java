package dev.bergwatch.job.benchmarks;

import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;

/**
 * 1,000 tables of 100 snapshots, each of which commits every 5 s. The job finds the commits by
 * polling.
 */
final class BusyLake {
  private static final Duration EVERY = Duration.ofSeconds(5);
  private static final int SNAPSHOTS = 100;
  private static final int WARM_UP_ROUNDS = 24;
  private static final int ROUNDS = 12;

  private BusyLake() {}

  static void run(Bench bench) throws Exception {
    int size = bench.scaled(1_000);
    Random random = new Random(1);
    Consumer<Table> append = table -> table.newAppend().appendFile(WideTable.file(random)).commit();
    Table original = WideTable.create(bench.scratch("original"));
    IntStream.range(0, SNAPSHOTS).forEach(i -> append.accept(original));
    RecordedTable recorded = new RecordedTable(original, WARM_UP_ROUNDS + ROUNDS + 1, append);
    try (RestCatalog catalog = new RestCatalog()) {
      List<RecordedTable.Copy> tables =
          IntStream.range(0, size).mapToObj(i -> recorded.copy("t" + i, catalog)).toList();
      try (LiveJob job = new LiveJob(bench, catalog, "max-polls-per-second: " + 2 * size)) {
        job.until(() -> job.feed().count(EventType.VERSION_COMPLETED) == size);
        Commits commits = Commits.ofCopies(tables, EVERY.dividedBy(size));
        job.until(() -> commits.count() >= WARM_UP_ROUNDS * size);
        bench.note("while Java warms up: %s", commits.soFar(job));
        commits.forget();
        long start = System.nanoTime();
        Duration cpu = job.process().cpu();
        job.until(() -> commits.count() >= ROUNDS * size);
        double seconds = Bench.secondsSince(start);
        double cores = job.process().cpu().minus(cpu).toMillis() / 1e3 / seconds;
        Commits.Latency latency = commits.finish(job);

        double rate = ROUNDS * size / seconds;
        bench.note("%.0f commits a second, for which the job used %.2f cores", rate, cores);
        bench.target(
            latency.p99() <= 2 && rate > 0.98 * size / EVERY.toSeconds(),
            "%s (p99 at most 2 s)",
            latency);
      }
    }
  }
}
