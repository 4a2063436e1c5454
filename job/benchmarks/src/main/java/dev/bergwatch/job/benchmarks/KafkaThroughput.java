package dev.bergwatch.job.benchmarks;

import com.google.common.collect.Lists;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;

/** A million files through Flink into a broker, from the first commit to the last record. */
final class KafkaThroughput {
  private static final int COMMITS = 10;

  private KafkaThroughput() {}

  static void atLeastOnce(Bench bench) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    String sameTable = fixtures.tenCommits();
    try (RestCatalog catalog = new RestCatalog();
        LiveJob job = start(bench, catalog, Map.of(), LiveJob::local)) {
      double ours = send(bench, catalog, job, "first", 1);
      send(bench, catalog, job, "second", 1);
      job.process().stop();

      Process baseline = Launch.baseline("-Xmx6g", "producer", sameTable, job.brokers()).start();
      double theirs = Double.parseDouble(Launch.output(baseline));
      Bench.expect(
          "records of the baseline", fixtures.files(), job.feed().recordsIn(Baselines.TOPIC));
      bench.target(
          theirs / ours >= 3,
          "library and a producer %.1f s: %.1f times as fast (at least 3)",
          theirs,
          theirs / ours);
    }
  }

  static void exactlyOnce(Bench bench) throws Exception {
    try (RestCatalog catalog = new RestCatalog();
        LiveJob job = start(bench, catalog, Map.of("delivery", "exactly-once"), LiveJob::local)) {
      send(bench, catalog, job, "first", 1);
    }
  }

  /** A table stays with one reader, so each commit goes to another table. */
  static void onCluster(Bench bench) throws Exception {
    try (RestCatalog catalog = new RestCatalog();
        FlinkCluster cluster = new FlinkCluster(bench.scratch("flink"));
        LiveJob job = start(bench, catalog, Map.of(), cluster::jobManager)) {
      send(bench, catalog, job, "first", COMMITS);
    }
  }

  private static LiveJob start(
      Bench bench, RestCatalog catalog, Map<String, String> more, LiveJob.Launcher launcher)
      throws IOException {
    Map<String, String> kafka = new HashMap<>(Baselines.PRODUCER);
    kafka.putAll(more);
    return new LiveJob(
        bench,
        LiveJob.noStorage(bench),
        kafka,
        catalog.settings() + "\nwatch: {poll-interval: 100ms, discovery-interval: 1s}",
        launcher);
  }

  /** Returns the seconds that it took. */
  private static double send(
      Bench bench, RestCatalog catalog, LiveJob job, String round, int tableCount)
      throws IOException {
    Fixtures fixtures = new Fixtures(bench);
    List<ManifestFile> manifests = fixtures.manifests();
    List<Table> tables =
        IntStream.range(0, tableCount)
            .mapToObj(i -> catalog.register(round + i, WideTable.create(bench.scratch(round + i))))
            .toList();
    job.until(() -> tables.stream().allMatch(job.feed()::hasHeadOf));

    long before = onlyInFiles(job);
    long start = System.nanoTime();
    List<List<ManifestFile>> shares = Lists.partition(manifests, manifests.size() / tableCount);
    IntStream.range(0, tableCount)
        .forEach(i -> Fixtures.append(tables.get(i), shares.get(i), COMMITS / tableCount));
    job.until(() -> tables.stream().allMatch(job.feed()::hasHeadOf));
    job.until(() -> onlyInFiles(job) - before >= manifests.size() + fixtures.files());
    double seconds = Bench.secondsSince(start);
    bench.note("the %s %,d files: the job %.1f s", round, fixtures.files(), seconds);
    return seconds;
  }

  /** The events of manifests and files. */
  private static long onlyInFiles(LiveJob job) {
    return job.feed().recordsIn(Topics.DEFAULT.nameOf(Topic.FILES))
        - job.feed().recordsIn(Topics.DEFAULT.nameOf(Topic.CHANGES));
  }
}
