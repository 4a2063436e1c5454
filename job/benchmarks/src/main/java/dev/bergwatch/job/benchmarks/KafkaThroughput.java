package dev.bergwatch.job.benchmarks;

import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import java.util.List;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;

/** A million files through Flink into a broker, from the first commit to the last record. */
final class KafkaThroughput {
  private KafkaThroughput() {}

  static void run(Bench bench) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    String sameTable = fixtures.tenCommits();
    List<ManifestFile> manifests = fixtures.manifests();
    try (RestCatalog catalog = new RestCatalog()) {
      Table table = catalog.register("events", WideTable.create(bench.scratch("events")));
      try (LiveJob job = new LiveJob(bench, catalog, "poll-interval: 100ms")) {
        job.until(() -> job.feed().hasHeadOf(table));

        long start = System.nanoTime();
        Fixtures.append(table, manifests, 10);
        job.until(() -> job.feed().hasHeadOf(table));
        long changes = job.feed().recordsIn(Topics.DEFAULT.nameOf(Topic.CHANGES));
        long all = changes + manifests.size() + fixtures.files();
        job.until(() -> job.feed().recordsIn(Topics.DEFAULT.nameOf(Topic.FILES)) >= all);
        double ours = Bench.secondsSince(start);
        job.process().stop();

        Process baseline = Launch.baseline("-Xmx6g", "producer", sameTable, job.brokers()).start();
        double theirs = Double.parseDouble(Launch.output(baseline));
        Bench.expect(
            "records of the baseline", fixtures.files(), job.feed().recordsIn(Baselines.TOPIC));
        bench.note(
            "%,d files: library and a producer %.1f s, the job %.1f s",
            fixtures.files(), theirs, ours);
        bench.target(theirs / ours >= 1.5, "%.1f times as fast (at least 1.5)", theirs / ours);
      }
    }
  }
}
