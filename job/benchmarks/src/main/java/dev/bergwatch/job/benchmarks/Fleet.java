package dev.bergwatch.job.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** 10,000 tables of 100 snapshots each, 50 of them active, under the default polling budget. */
final class Fleet {
  private static final int ACTIVE = 50;
  private static final int PINNED = 10;
  private static final int SAMPLED = 100;

  private final Bench bench;
  private final RestCatalog catalog;
  private final TableMetadata original;
  private final String json;

  private Fleet(Bench bench, RestCatalog catalog) {
    this.bench = bench;
    this.catalog = catalog;
    Table table = WideTable.create(bench.scratch("original"));
    Fixtures.singleFiles(table, 100);
    this.original = FolderTable.metadata(table);
    this.json = TableMetadataParser.toJson(original);
  }

  static void run(Bench bench) throws Exception {
    try (RestCatalog catalog = new RestCatalog()) {
      new Fleet(bench, catalog).measure();
    }
  }

  private void measure() throws Exception {
    List<Table> active = clones("active", ACTIVE);
    List<Table> pinned = clones("pinned", PINNED);
    List<Table> sampled = clones("sampled", SAMPLED);
    int all = Math.max(bench.scaled(10_000), ACTIVE + PINNED + SAMPLED);
    IntStream.range(ACTIVE + PINNED + SAMPLED, all).forEach(this::registerIdle);

    long start = System.nanoTime();
    try (LiveJob job = new LiveJob(bench, catalog, "overrides: [{tables: ['*.pinned*']}]")) {
      Commits appends = new Commits(active, Duration.ofMillis(100), WideTable::appendOne);
      job.until(() -> job.feed().count(EventType.TABLE_DISCOVERED) == all);
      bench.note("%,d tables discovered in %.0f s", all, Bench.secondsSince(start));
      // A table counts as active once a poll has found a change.
      job.until(() -> active.stream().allMatch(table -> changeWasSeen(table, job)));

      appends.forget();
      long from = System.nanoTime();
      long polls = catalog.polls().count();
      long listings = catalog.listings().count();
      Commits rare = new Commits(pinned, Duration.ofMillis(1_100), Commits::setProperty);
      Commits once = new Commits(sampled, Duration.ofMillis(100), Commits::setProperty);
      job.until(() -> once.count() >= SAMPLED);
      Commits.Latency others = once.finish(job);
      double window = Bench.secondsSince(from);
      double pollRate = (catalog.polls().count() - polls) / window;
      double listingRate = (catalog.listings().count() - listings) / window;
      rare.stop();
      Commits.Latency actives = appends.finish(job);
      Commits.Latency overridden = rare.finish(job);

      bench.target(actives.p99() < 3, "active: %s (p99 under 3 s)", actives);
      bench.target(overridden.p99() < 3, "in overrides: %s (p99 under 3 s)", overridden);
      bench.target(others.p99() < 90, "idle: %s (p99 under 90 s)", others);
      bench.target(
          pollRate <= LiveJob.BUDGET,
          "%.1f polls a second (at most %d), and %.2f listings",
          pollRate,
          LiveJob.BUDGET,
          listingRate);
      bench.target(
          job.storageReads().count() == 0,
          "%d storage requests for idle tables (none)",
          job.storageReads().count());
      long perTable = job.checkpoint().bytes() / all;
      bench.target(perTable < 4_000, "checkpoint: %,d bytes a table (under 4,000)", perTable);
      bench.note("live heap: %,d MB of 1 GB", job.process().heapBytes() >> 20);
    }
  }

  private static boolean changeWasSeen(Table table, LiveJob job) {
    return FolderTable.metadata(table).previousFiles().stream()
            .filter(version -> job.feed().arrivalOf(version.file()) != null)
            .count()
        > 1;
  }

  private List<Table> clones(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> writableClone(prefix + i)).toList();
  }

  private Table writableClone(String name) {
    ObjectNode copy = (ObjectNode) EventJson.tree(json);
    copy.put("table-uuid", UUID.randomUUID().toString())
        .put("location", bench.scratch(name).toString());
    copy.remove("metadata-log");
    return catalog.register(
        name, FolderTable.create(FolderIO.LOCAL, TableMetadataParser.fromJson(copy)));
  }

  /** All its files are said to be on S3, where any request is counted. */
  private void registerIdle(int number) {
    String location = FolderIO.BUCKET + "/warehouse/bench/idle" + number;
    String uuid = UUID.randomUUID().toString();
    catalog.register(
        "idle" + number,
        new RestCatalog.Head(
            original.metadataFileLocation().replace(original.location(), location),
            () -> json.replace(original.uuid(), uuid).replace(original.location(), location)));
  }
}
