package dev.bergwatch.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.bergwatch.analysis.dependencies.CommitInputs;
import dev.bergwatch.analysis.dependencies.DependencyGraph;
import dev.bergwatch.analysis.dependencies.Reader;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.NoViewsException;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.catalog.ViewHead;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.view.ViewReplay;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ViewInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What reads what in the watched catalogs, as their views and their tables' commits say just now.
 */
final class LakeDependencies {
  private static final int CONCURRENT_LOADS = 8;

  private final Config config;
  private final Terminal terminal;
  private final Map<String, Kind> kinds =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, ViewInfo> views = new ConcurrentHashMap<>();
  private final Map<String, List<CommitInputs.Entry>> commits = new ConcurrentHashMap<>();
  private final Map<String, String> tablesByLocation = new ConcurrentHashMap<>();
  private final Set<String> warnings = new ConcurrentSkipListSet<>();
  private final AtomicInteger loaded = new AtomicInteger();
  private final MemoryBudget memory = MemoryBudget.ofHeap(4);

  /** What stands behind a name. */
  enum Kind {
    TABLE,
    VIEW,
    /** It is not watched, is of another format, or does not exist. */
    UNKNOWN
  }

  private LakeDependencies(Config config, Terminal terminal) {
    this.config = config;
    this.terminal = terminal;
  }

  /**
   * @param withCommits whether every table is loaded too
   */
  static LakeDependencies read(Config config, boolean withCommits, Terminal terminal) {
    LakeDependencies lake = new LakeDependencies(config, terminal);
    ExecutorService pool = Threads.pool("lineage", CONCURRENT_LOADS);
    try (ViewReplay replay = new ViewReplay(config.viewSource())) {
      List<Future<?>> loads = new ArrayList<>();
      for (CatalogClient client : replay.clients()) {
        for (TableName view :
            lake.list(
                client, Kind.VIEW, () -> client.listViews(config.watch().tables(), () -> {}))) {
          loads.add(pool.submit(() -> lake.load(view, () -> lake.loadView(client, view, replay))));
        }
        for (TableName table :
            lake.list(client, Kind.TABLE, () -> client.list(config.watch().tables()))) {
          if (withCommits) {
            loads.add(pool.submit(() -> lake.load(table, () -> lake.loadTable(client, table))));
          }
        }
      }
      loads.forEach(Threads::join);
    } finally {
      pool.shutdownNow();
    }
    return lake;
  }

  DependencyGraph graph() {
    DependencyGraph graph = new DependencyGraph();
    views.forEach((name, view) -> graph.put(Reader.ofView(name, name, view)));
    commits.forEach(
        (name, inputs) ->
            graph.put(
                Reader.ofTable(name, name, null, inputs.stream().map(this::nameOf).toList())));
    return graph;
  }

  Kind kindOf(String name) {
    return kinds.getOrDefault(name, Kind.UNKNOWN);
  }

  Set<String> names() {
    return kinds.keySet();
  }

  /** The views whose SQL could not be followed whole, in order of name. */
  List<String> incomplete() {
    return views.entrySet().stream()
        .filter(view -> !view.getValue().inputsComplete())
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** A line for each catalog, namespace, table or view that is left out. */
  Set<String> warnings() {
    return warnings;
  }

  private List<TableName> list(CatalogClient client, Kind kind, Supplier<Listing> request) {
    String what = "Cannot list the %ss of %s".formatted(Text.words(kind), client.name());
    try {
      Listing listing = request.get();
      listing
          .blindSpots()
          .forEach(
              spot -> warnings.add("%s in %s: %s".formatted(what, spot.place(), spot.cause())));
      List<TableName> names = listing.matching(config.watch().tables());
      names.forEach(name -> kinds.put(name.key(), kind));
      return names;
    } catch (NoViewsException none) {
      return List.of();
    } catch (RuntimeException e) {
      warnings.add(what + ": " + Failures.describe(e));
      return List.of();
    }
  }

  private void load(TableName name, Runnable load) {
    try {
      load.run();
    } catch (RuntimeException e) {
      warnings.add("Cannot read " + name + ": " + Failures.describe(e));
    }
    int count = loaded.incrementAndGet();
    terminal.progress(() -> "Read %s tables and views...".formatted(Text.number(count)));
  }

  private void loadView(CatalogClient client, TableName name, ViewReplay replay) {
    client
        .findView(name)
        .ifPresent(view -> views.put(name.key(), replay.describe(new ViewHead(name, view))));
  }

  /**
   * As in the job, the last commit to {@code main} that names any inputs stands for the table's.
   */
  private void loadTable(CatalogClient client, TableName name) {
    try (MemoryBudget.Lease lease = memory.lease()) {
      if (ParseMemory.charging(lease, 0, () -> client.poll(name, null))
          instanceof Poll.Found found) {
        TableMetadata table = found.head().metadata();
        Snapshot current = table.currentSnapshot();
        CommitInputs inputs = config.lineageCatalogs().commitInputs();
        tablesByLocation.put(CommitInputs.comparable(table.location()), name.key());
        Streams.stream(
                current == null
                    ? List.<Snapshot>of()
                    : SnapshotUtil.ancestorsOf(current.snapshotId(), table::snapshot))
            .limit(table.snapshots().size())
            .map(
                commit ->
                    inputs.of(
                        commit.operation(),
                        config.masking().summary(requireNonNullElse(commit.summary(), Map.of())),
                        name.catalog()))
            .filter(entries -> !entries.isEmpty())
            .findFirst()
            .ifPresent(entries -> commits.put(name.key(), entries));
      }
    }
  }

  private String nameOf(CommitInputs.Entry input) {
    return tablesByLocation.getOrDefault(
        CommitInputs.comparable(input.text()), Secrets.scrub(input.text()));
  }
}
