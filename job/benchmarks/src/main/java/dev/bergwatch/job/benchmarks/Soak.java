package dev.bergwatch.job.benchmarks;

import dev.bergwatch.job.benchmarks.RecordedTable.Copy;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ExpireSnapshots.CleanupLevel;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/** 100,000 commits with snapshots expiring and tables coming and going: nothing may accumulate. */
final class Soak {
  private static final int TABLES = 20;
  private static final int COMMITS_PER_DROP = 200;
  private static final int RETAINED = 30;

  /** Of one table that stays, and is large enough for the job to keep its last version. */
  private static final int RETAINED_LONG = 300;

  private static final int SAMPLES = 10;

  /** The source remembers the last holder of this many names. */
  private static final int VACATED_NAMES = 256;

  /** The first tables have all been replaced by then, so the lake is in its steady state. */
  private static final int STEADY_SAMPLE = 2;

  /** With a short wait, maintenance checks tables and opens requests from the first sample on. */
  private static final String SETTINGS =
      """
      checkpoint-interval: 1s
      watch: {poll-interval: 250ms, discovery-interval: 500ms, drop-after: 1s}
      maintenance: {settle: 2s}
      """;

  /** They span more than {@code settle}. */
  private static final int CHECKPOINTS_AT_REST = 4;

  private final Bench bench;
  private final RestCatalog catalog;
  private final RecordedTable recorded;
  private final Table lasting;
  private final List<Copy> live = new ArrayList<>();
  private final Deque<Copy> retired = new ArrayDeque<>();

  private final Random random = new Random(1);
  private int created;
  private int dropped;

  private Soak(Bench bench, RestCatalog catalog) throws IOException {
    this.bench = bench;
    this.catalog = catalog;
    Map<String, String> properties =
        Map.of(
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
            "30",
            TableProperties.MANIFEST_MIN_MERGE_COUNT,
            "20");
    Table original =
        WideTable.create(FolderIO.LOCAL, bench.scratch("original").toString(), properties);
    this.recorded = new RecordedTable(original, COMMITS_PER_DROP, table -> commit(table, RETAINED));
    this.lasting = catalog.register("lasting", WideTable.create(bench.scratch("lasting")));
    IntStream.range(0, RETAINED_LONG).forEach(i -> commit(lasting, RETAINED_LONG));
    IntStream.range(0, TABLES).forEach(i -> live.add(create()));
  }

  static void run(Bench bench) throws Exception {
    try (RestCatalog catalog = new RestCatalog()) {
      new Soak(bench, catalog).measure();
    }
  }

  private void measure() throws Exception {
    int perSample = bench.scaled(100_000) / SAMPLES;
    long[] heap = new long[SAMPLES];
    List<CheckpointSize> checkpoints = new ArrayList<>();
    try (LiveJob job =
        new LiveJob(
            bench, LiveJob.noStorage(bench), Map.of(), catalog.settings() + "\n" + SETTINGS)) {
      job.until(() -> job.feed().count(EventType.VERSION_COMPLETED) == TABLES + 1);
      vacateNames(job);
      int commits = 0;
      for (int sample = 0; sample < SAMPLES; sample++) {
        while (commits < perSample * (sample + 1)) {
          commitToAll();
          commits += COMMITS_PER_DROP;
          replaceOldest(job);
        }
        awaitAll(job);
        checkpoints.add(checkpointAtRest(job));
        heap[sample] = job.process().heapBytes();
        bench.note(
            "%,6d commits: live heap %.1f MB, checkpoint %,d bytes",
            commits, heap[sample] / 1048576.0, checkpoints.get(sample).bytes());
      }

      Bench.expect(
          "snapshots",
          commits + commits / COMMITS_PER_DROP,
          job.feed().count(EventType.SNAPSHOT_ADDED));
      Bench.expect("created tables", created - TABLES, job.feed().count(EventType.TABLE_CREATED));
    }
    flat("heap", heap);
    flat("checkpoint", checkpoints.stream().mapToLong(CheckpointSize::bytes).toArray());
    for (String uid : checkpoints.get(0).byUid().keySet()) {
      List<Long> sizes = checkpoints.stream().map(each -> each.bytesOf(uid)).toList();
      if (Set.copyOf(sizes).size() > 1) {
        bench.note("the state of %s, in bytes: %s", uid, sizes);
      }
    }
  }

  private void commitToAll() {
    commit(lasting, RETAINED_LONG);
    for (int i = 0; i < COMMITS_PER_DROP / TABLES; i++) {
      live.forEach(Copy::commit);
    }
  }

  private void awaitAll(LiveJob job) {
    job.until(() -> job.feed().hasHeadOf(lasting));
    job.until(
        () ->
            Stream.concat(live.stream(), retired.stream())
                .allMatch(each -> job.feed().hasHeadOf(each)));
    job.until(() -> job.feed().count(EventType.TABLE_DROPPED) == dropped);
  }

  /** Until a table is checked, maintenance holds each partition that its commits have touched. */
  private static CheckpointSize checkpointAtRest(LiveJob job) {
    CheckpointSize last = job.checkpoint();
    for (int same = 1; same < CHECKPOINTS_AT_REST; ) {
      CheckpointSize next = job.checkpoint();
      same = next.bytesOf("maintenance") == last.bytesOf("maintenance") ? same + 1 : 1;
      last = next;
    }
    return last;
  }

  /** As a job that has run for long has done, so that growth up to that bound is not measured. */
  private void vacateNames(LiveJob job) throws IOException {
    List<Copy> passing = Stream.generate(this::create).limit(VACATED_NAMES).toList();
    job.until(() -> passing.stream().allMatch(each -> job.feed().hasHeadOf(each)));
    for (Copy each : passing) {
      each.drop();
    }
    dropped += VACATED_NAMES;
    job.until(() -> job.feed().count(EventType.TABLE_DROPPED) == dropped);
  }

  private void commit(Table table, int retained) {
    table.newAppend().appendFile(WideTable.file(random)).commit();
    if (FolderTable.metadata(table).snapshots().size() >= retained + 10) {
      table
          .expireSnapshots()
          .expireOlderThan(Long.MAX_VALUE)
          .retainLast(retained)
          .cleanupLevel(CleanupLevel.NONE)
          .commit();
    }
  }

  /** A table is dropped only once all its commits are out, which also holds the writer back. */
  private void replaceOldest(LiveJob job) throws IOException {
    retired.add(live.remove(0));
    live.add(create());
    if (retired.size() > 10) {
      Copy oldest = retired.remove();
      job.until(() -> job.feed().hasHeadOf(oldest));
      oldest.drop();
      dropped++;
    }
  }

  private Copy create() {
    return recorded.copy("t" + created++, catalog);
  }

  /** Means of three samples, since one may catch a table in the middle of a version. */
  private void flat(String what, long[] samples) {
    double early = Arrays.stream(samples, STEADY_SAMPLE, STEADY_SAMPLE + 3).sum();
    double growth = 100 * (Arrays.stream(samples, SAMPLES - 3, SAMPLES).sum() / early - 1);
    bench.target(
        growth < 5, "%s: %+.1f%% from samples 3-5 to samples 8-10 (under 5%%)", what, growth);
  }
}
