package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.settings.TableGlob;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.job.config.Config;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the globs of a configuration that match no table today, as a misspelt namespace does. */
final class GlobCheck {
  private final Config config;
  private final List<TableGlob> unmatched;
  private final Set<String> unlisted;

  GlobCheck(Config config) {
    this.config = config;
    this.unlisted = new HashSet<>(config.catalogs().keySet());
    // To exclude what is not there now, such as a temporary table, is no mistake.
    this.unmatched =
        config.tableGlobs().stream()
            .filter(each -> !each.setting().endsWith(".exclude") && mayMatchIn(unlisted, each))
            .collect(Collectors.toCollection(ArrayList::new));
  }

  void listed(String catalog, Listing listing) {
    List<String> watched =
        listing.tables().stream()
            .map(TableName::key)
            .filter(config.watch().tables()::matches)
            .toList();
    matched(watched);
    // A catalog that watches nothing has its own warning.
    if (listing.blindSpots().isEmpty() && !watched.isEmpty()) {
      unlisted.remove(catalog);
    }
  }

  /** Takes the names of watched tables, or views. */
  void matched(List<String> names) {
    unmatched.removeIf(each -> names.stream().anyMatch(each.glob()::matches));
  }

  Stream<CheckResult> unmatched(Path file) {
    return unmatched.stream()
        .filter(each -> !mayMatchIn(unlisted, each))
        .map(
            each ->
                CheckResult.warning(
                    "configuration",
                    file + ":" + each.line(),
                    "%s: %s matches no watched table today. Check its spelling, and watch.include."
                        .formatted(each.setting(), each.glob())));
  }

  private static boolean mayMatchIn(Set<String> catalogs, TableGlob each) {
    return catalogs.stream().anyMatch(catalog -> each.glob().mayMatchUnder(catalog + "."));
  }
}
