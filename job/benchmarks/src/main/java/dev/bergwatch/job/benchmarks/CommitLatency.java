package dev.bergwatch.job.benchmarks;

import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;

/** From a commit's return until a consumer has its last event: 100 tables, 10 commits a second. */
final class CommitLatency {
  private static final Duration EVERY = Duration.ofMillis(100);
  private static final int WARM_UP_COMMITS = 100;

  private CommitLatency() {}

  static void run(Bench bench) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    List<ManifestFile> manifests = fixtures.manifests();
    try (RestCatalog catalog = new RestCatalog()) {
      List<Table> tables =
          IntStream.range(0, 100)
              .mapToObj(i -> catalog.register("t" + i, WideTable.create(bench.scratch("t" + i))))
              .toList();
      Table large = catalog.register("large", WideTable.create(bench.scratch("large")));
      try (LiveJob job = new LiveJob(bench, catalog, "poll-interval: 1s")) {
        job.until(() -> job.feed().count(EventType.VERSION_COMPLETED) > tables.size());

        Commits appends = new Commits(tables, EVERY, WideTable::appendOne);
        job.until(() -> appends.count() >= WARM_UP_COMMITS);
        appends.forget();
        job.until(() -> appends.count() >= bench.scaled(500));
        Commits.Latency quiet = appends.finish(job);
        bench.target(quiet.p99() < 1.5, "appends: %s (p99 under 1.5 s)", quiet);

        long start = System.nanoTime();
        Fixtures.append(large, manifests, 1);
        Commits properties = new Commits(tables, EVERY, Commits::setProperty);
        job.until(() -> job.feed().hasHeadOf(large));
        double drain = Bench.secondsSince(start);
        Commits.Latency busy = properties.finish(job);
        bench.target(
            busy.p99() < 1.5,
            "property changes while %,d files drain in %.1f s: %s (p99 under 1.5 s)",
            fixtures.files(),
            drain,
            busy);
      }
    }
  }
}
