package dev.bergwatch.job.benchmarks;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ExpireSnapshots.CleanupLevel;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/** 20,000 commits with snapshots expiring and tables coming and going: nothing may accumulate. */
final class Soak {
  private static final int TABLES = 20;
  private static final int COMMITS_PER_DROP = 200;
  private static final int RETAINED = 30;
  private static final int SAMPLES = 10;

  /** The source remembers the last holder of this many names. */
  private static final int VACATED_NAMES = 256;

  /** The first tables have all been replaced by then, so the lake is in its steady state. */
  private static final int STEADY_SAMPLE = 2;

  private record Named(String name, Table table) {}

  private final Bench bench;
  private final RestCatalog catalog;
  private final List<Named> live = new ArrayList<>();
  private final Deque<Named> retired = new ArrayDeque<>();
  private final ExecutorService writers = Threads.pool("writer", TABLES);
  private final Random random = new Random(1);
  private int created;
  private int dropped;

  private Soak(Bench bench, RestCatalog catalog) {
    this.bench = bench;
    this.catalog = catalog;
    IntStream.range(0, TABLES).forEach(i -> live.add(create()));
  }

  static void run(Bench bench) throws Exception {
    try (RestCatalog catalog = new RestCatalog()) {
      new Soak(bench, catalog).measure();
    }
  }

  private void measure() throws Exception {
    int perSample = bench.scaled(20_000) / SAMPLES;
    long[] heap = new long[SAMPLES];
    long[] checkpoint = new long[SAMPLES];
    try (LiveJob job =
        new LiveJob(
            bench,
            catalog,
            Duration.ofSeconds(1),
            "poll-interval: 250ms",
            "discovery-interval: 500ms",
            "drop-after: 1s")) {
      job.until(() -> job.feed().count(EventType.VERSION_COMPLETED) == TABLES);
      vacateNames(job);
      int commits = 0;
      for (int sample = 0; sample < SAMPLES; sample++) {
        while (commits < perSample * (sample + 1)) {
          commitToAll();
          commits += COMMITS_PER_DROP;
          replaceOldest(job);
        }
        checkpoint[sample] = job.checkpointBytes();
        heap[sample] = job.process().heapBytes();
        bench.note(
            "%,6d commits: live heap %.1f MB, checkpoint %,d bytes",
            commits, heap[sample] / 1048576.0, checkpoint[sample]);
      }
      job.until(() -> live.stream().allMatch(each -> job.feed().hasHeadOf(each.table())));
      job.until(() -> job.feed().count(EventType.TABLE_DROPPED) == dropped);
      Bench.expect("snapshots", commits, job.feed().count(EventType.SNAPSHOT_ADDED));
      Bench.expect("created tables", created - TABLES, job.feed().count(EventType.TABLE_CREATED));
    }
    flat("heap", heap);
    flat("checkpoint", checkpoint);
  }

  /** Side by side, because Iceberg's writer sleeps for most of the 40 ms that a commit takes. */
  private void commitToAll() {
    live.stream()
        .map(
            each ->
                writers.submit(
                    () ->
                        IntStream.range(0, COMMITS_PER_DROP / TABLES)
                            .forEach(i -> commit(each.table()))))
        .toList()
        .forEach(Threads::join);
  }

  /** As a job that has run for long has done, so that growth up to that bound is not measured. */
  private void vacateNames(LiveJob job) {
    List<Named> passing = Stream.generate(this::create).limit(VACATED_NAMES).toList();
    job.until(() -> passing.stream().allMatch(each -> job.feed().hasHeadOf(each.table())));
    passing.forEach(each -> catalog.drop(each.name()));
    dropped += VACATED_NAMES;
    job.until(() -> job.feed().count(EventType.TABLE_DROPPED) == dropped);
  }

  private void commit(Table table) {
    table.newAppend().appendFile(WideTable.file(random)).commit();
    if (FolderTable.metadata(table).snapshots().size() >= RETAINED + 10) {
      table
          .expireSnapshots()
          .expireOlderThan(Long.MAX_VALUE)
          .retainLast(RETAINED)
          .cleanupLevel(CleanupLevel.NONE)
          .commit();
    }
  }

  /** A table is dropped only once all its commits are out, which also holds the writer back. */
  private void replaceOldest(LiveJob job) {
    retired.add(live.remove(0));
    live.add(create());
    if (retired.size() > 3) {
      Named oldest = retired.remove();
      job.until(() -> job.feed().hasHeadOf(oldest.table()));
      catalog.drop(oldest.name());
      dropped++;
    }
  }

  private Named create() {
    String name = "t" + created++;
    Map<String, String> properties =
        Map.of(
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "30",
            TableProperties.MANIFEST_MIN_MERGE_COUNT, "20");
    Table table = WideTable.create(FolderIO.LOCAL, bench.scratch(name).toString(), properties);
    return new Named(name, catalog.register(name, table));
  }

  /** Means of three samples, since one may catch a table in the middle of a version. */
  private void flat(String what, long[] samples) {
    double early = Arrays.stream(samples, STEADY_SAMPLE, STEADY_SAMPLE + 3).sum();
    double growth = 100 * (Arrays.stream(samples, SAMPLES - 3, SAMPLES).sum() / early - 1);
    bench.target(
        growth < 5, "%s: %+.1f%% from samples 3-5 to samples 8-10 (under 5%%)", what, growth);
  }
}
