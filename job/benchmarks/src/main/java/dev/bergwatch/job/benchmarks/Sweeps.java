package dev.bergwatch.job.benchmarks;

import java.util.List;
import java.util.Map;

/** The {@link Lake} in a PostgreSQL catalog, where nobody tells the job of a commit. */
final class Sweeps {
  private Sweeps() {}

  static void run(Bench bench) throws Exception {
    Lake lake = new Lake(bench);
    int budget = bench.discoveryBudget();
    try (Postgres postgres = new Postgres();
        JdbcLake catalog = new JdbcLake(lake, postgres);
        LiveJob job =
            new LiveJob(
                bench,
                lake.storage(),
                Map.of(),
                settings(catalog) + "\nwatch: {max-polls-per-second: " + budget + "}")) {
      LakeRun run = new LakeRun(bench, lake, job, catalog::open);
      run.discovery(catalog::hasReader, budget);
      bench.note(
          "storage: %,d reads, %.1f a second in the busiest 10 s",
          job.storageReads().count(), job.storageReads().peakPerSecond());
      run.footprint();
      run.describe();

      // The restart comes before the commits, as it also brings back the default budget.
      run.stop();
      job.resume(settings(catalog));
      run.catchUp(List.of());
      run.latency(3, table -> {});
    }
  }

  private static String settings(JdbcLake catalog) {
    return catalog.settings() + "\n" + LakeRun.SETTINGS;
  }
}
