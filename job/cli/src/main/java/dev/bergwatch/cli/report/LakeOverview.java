package dev.bergwatch.cli.report;

import static java.util.Objects.requireNonNullElse;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.MatchingTables;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.policy.Glob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * What {@code bergwatch lake} finds.
 *
 * @param tables worst first
 * @param warnings one for each catalog or namespace that could not be listed
 */
record LakeOverview(Glob glob, List<TableOverview> tables, List<String> warnings) {
  /** Most of a table's time is spent waiting for its catalog and its storage. */
  private static final int TABLES_AT_ONCE = 8;

  static LakeOverview read(Glob glob, Config config, Instant now, Terminal terminal) {
    List<TableOverview> tables = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    ExecutorService pool = Threads.pool("lake", TABLES_AT_ONCE);
    try {
      terminal.progress(() -> "Listing the tables");
      new MatchingTables(glob, config)
          .forEachCatalog(
              (client, names) -> {
                List<Future<Optional<TableOverview>>> reads =
                    names.stream()
                        .map(
                            name ->
                                pool.submit(() -> TableOverview.read(client, name, config, now)))
                        .toList();
                int listed = tables.size() + names.size();
                for (Future<Optional<TableOverview>> read : reads) {
                  Threads.join(read).ifPresent(tables::add);
                  terminal.progress(
                      () ->
                          "Read %s of %s"
                              .formatted(Text.number(tables.size()), Text.count(listed, "table")));
                }
              },
              warnings::add);
    } finally {
      pool.shutdownNow();
    }
    tables.sort(TableOverview.WORST_FIRST);
    return new LakeOverview(glob, tables, warnings);
  }

  long bytes() {
    return tables.stream().mapToLong(table -> requireNonNullElse(table.size().bytes(), 0L)).sum();
  }

  long unreadable() {
    return tables.stream().filter(table -> table.error() != null).count();
  }

  long breakingPolicies() {
    return tables.stream().filter(table -> !table.brokenPolicies().isEmpty()).count();
  }

  long needingMaintenance() {
    return tables.stream().filter(table -> !table.maintenance().isEmpty()).count();
  }
}
