package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.tail.FileDetail;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Lists one catalog as the job would, then loads the matching tables and reads a file of each. */
record CatalogCheck(
    WatchSettings watch,
    Duration outage,
    BiConsumer<String, Listing> onListed,
    Consumer<CheckResult> report) {
  private static final int CONCURRENT_LOADS = 8;

  /** Returns how many matching tables the limit left unchecked. */
  int check(ConfiguredCatalog catalog, int limit) {
    try (CatalogClient client = CatalogClient.open(catalog.name(), catalog)) {
      Listing listing;
      try {
        listing = client.list(watch.tables());
      } catch (RuntimeException e) {
        report.accept(CheckResult.failed("catalog", catalog.name(), e));
        return 0;
      }
      onListed.accept(catalog.name(), listing);
      List<TableName> matching = listing.matching(watch.tables());
      reportListing(catalog.name(), listing, matching.size());
      PollingCost.ofOverrides(watch, matching).ifPresent(cost -> warn(catalog.name(), cost));
      List<TableName> chosen = matching.subList(0, Math.min(limit, matching.size()));
      checkTables(catalog, client, chosen);
      return matching.size() - chosen.size();
    }
  }

  private void reportListing(String catalog, Listing listing, int matching) {
    String found =
        "reached; %s of %s listed %s watched"
            .formatted(
                Text.number(matching),
                Text.count(listing.tables().size(), "table"),
                matching == 1 ? "is" : "are");
    String advice = ". Check watch.include, watch.exclude and the warehouse.";
    report.accept(
        matching > 0
            ? CheckResult.ok("catalog", catalog, found)
            : CheckResult.warning("catalog", catalog, found + advice));
    for (Listing.BlindSpot spot : listing.blindSpots()) {
      warn(
          catalog,
          "cannot list %s, so tables there go unseen: %s".formatted(spot.describe(), spot.cause()));
    }
  }

  private void checkTables(
      ConfiguredCatalog catalog, CatalogClient client, List<TableName> tables) {
    ExecutorService pool = Executors.newFixedThreadPool(CONCURRENT_LOADS);
    Tally tally = new Tally();
    MemoryBudget memory = MemoryBudget.ofHeap(4);
    try {
      tables.stream()
          .map(
              table ->
                  CompletableFuture.supplyAsync(
                      () -> checkWithin(memory, client, table, tally), pool))
          .toList()
          .forEach(results -> results.join().forEach(report));
    } finally {
      pool.shutdownNow();
    }
    if (!tally.notIceberg.isEmpty()) {
      warn(
          catalog.name(),
          "lists %s with no Iceberg table behind, such as %s. The job passes over them; watch.exclude spares it the requests."
              .formatted(Text.count(tally.notIceberg.size(), "name"), tally.notIceberg.first()));
    }
    if (catalog.type().equals("rest")) {
      PollingCost.withoutEtags(watch, tally.withoutToken)
          .ifPresent(cost -> warn(catalog.name(), cost));
    }
    if (tally.read.get() > 0) {
      report.accept(
          CheckResult.ok(
              "storage",
              catalog.name(),
              "read a file of " + Text.count(tally.read.get(), "table")));
    }
  }

  private void warn(String catalog, String message) {
    report.accept(CheckResult.warning("catalog", catalog, message));
  }

  /** Large tables take turns, as in the job. */
  private List<CheckResult> checkWithin(
      MemoryBudget memory, CatalogClient client, TableName table, Tally tally) {
    try (MemoryBudget.Lease lease = memory.lease()) {
      return ParseMemory.charging(lease, 0, () -> checkTable(client, table, tally));
    }
  }

  private List<CheckResult> checkTable(CatalogClient client, TableName table, Tally tally) {
    Poll poll;
    try {
      poll = client.poll(table, null);
    } catch (RuntimeException e) {
      return List.of(CheckResult.failed("table", table.key(), e));
    }
    if (!(poll instanceof Poll.Found found)) {
      tally.notIceberg.add(table.key());
      return List.of();
    }
    if (found.token() == null) {
      tally.withoutToken.add(table);
    }
    TableHead head = found.head();
    TableMetadata metadata = head.metadata();
    FileDetail files = watch.settingsOf(table.key()).files();
    Snapshot current = metadata.currentSnapshot();
    String file =
        files != FileDetail.NONE && current != null && current.manifestListLocation() != null
            ? current.manifestListLocation()
            : metadata.metadataFileLocation();
    if (file != null) {
      try (InputStream in = head.storage().open(file)) {
        if (in.read() < 0) {
          throw new EOFException(file + " is empty");
        }
        tally.read.incrementAndGet();
      } catch (IOException | RuntimeException | LinkageError e) {
        return List.of(CheckResult.failed("storage", table.key(), e));
      }
    }
    List<String> risks;
    try {
      risks = RetentionRisk.of(head, outage, files);
    } catch (RuntimeException e) {
      risks = List.of("has old metadata files that cannot be read: " + Failures.describe(e));
    }
    String sound =
        "format v%d, %s"
            .formatted(
                metadata.formatVersion(), Text.count(metadata.snapshots().size(), "snapshot"));
    return risks.isEmpty()
        ? List.of(CheckResult.ok("table", table.key(), sound))
        : risks.stream().map(risk -> CheckResult.warning("table", table.key(), risk)).toList();
  }

  /** What is said once for a catalog, rather than for each table. */
  private static final class Tally {
    final AtomicInteger read = new AtomicInteger();
    final SortedSet<String> notIceberg = new ConcurrentSkipListSet<>();
    final Set<TableName> withoutToken = ConcurrentHashMap.newKeySet();
  }
}
