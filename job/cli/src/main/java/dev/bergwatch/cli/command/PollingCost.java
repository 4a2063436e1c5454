package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.source.config.WatchSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Whether polling as configured asks too much of one catalog. Each warning has its fix. */
final class PollingCost {
  /** The rest of the budget is what other tables get in any case. */
  private static final double SHARE_OF_OVERRIDES = 0.75;

  /** Loading a table in full this seldom is no burden worth a warning. */
  private static final Duration SELDOM = Duration.ofSeconds(10);

  private PollingCost() {}

  static Optional<String> ofOverrides(WatchSettings watch, Collection<TableName> watched) {
    List<String> overridden =
        watched.stream().map(TableName::key).filter(watch::exemptFromBudget).toList();
    double perSecond =
        overridden.stream()
            .mapToDouble(table -> 1000.0 / Math.max(1, watch.pollIntervalOf(table).toMillis()))
            .sum();
    int budget = watch.polling().maxPollsPerSecond();
    if (perSecond <= SHARE_OF_OVERRIDES * budget) {
      return Optional.empty();
    }
    return Optional.of(
        ("overrides poll %s %s times a second, over three quarters of watch.max-polls-per-second"
                + " (%s). Other tables still get a quarter, so the catalog may be asked more often"
                + " than that. Lengthen the overrides' poll-interval, or raise the limit.")
            .formatted(
                Text.count(overridden.size(), "table"),
                Text.number((long) Math.ceil(perSecond)),
                Text.number(budget)));
  }

  /** For the tables that a REST catalog served without an ETag. */
  static Optional<String> withoutEtags(WatchSettings watch, Collection<TableName> tables) {
    return tables.stream()
        .map(table -> watch.pollIntervalOf(table.key()))
        .filter(interval -> interval.compareTo(SELDOM) < 0)
        .min(Duration::compareTo)
        .map(
            interval ->
                ("sends no ETag, so it serves a table's whole metadata on each poll, every %s."
                        + " Raise watch.poll-interval to %s or more to spare it.")
                    .formatted(Text.duration(interval), Text.duration(SELDOM)));
  }
}
