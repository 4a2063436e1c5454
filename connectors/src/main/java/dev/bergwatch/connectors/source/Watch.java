package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.policy.Glob;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which tables are watched, and how.
 *
 * @param include globs over {@code catalog.namespace.table}
 * @param overrides the first one that matches a table wins, setting by setting
 */
public record Watch(
    List<Glob> include,
    List<Glob> exclude,
    TailSettings tail,
    List<TableOverride> overrides,
    Pace pace)
    implements Serializable {

  public static final Watch ALL =
      new Watch(List.of(new Glob("*")), List.of(), TailSettings.DEFAULT, List.of(), Pace.DEFAULT);

  /** Other settings for some tables, which also keep their poll interval whatever the budget. */
  public record TableOverride(
      List<Glob> tables,
      @Nullable Duration pollInterval,
      @Nullable Start start,
      @Nullable FileDetail files,
      @Nullable Boolean resync)
      implements Serializable {}

  public boolean matches(String table) {
    return Glob.anyMatches(include, table) && !Glob.anyMatches(exclude, table);
  }

  /** Whether a table under {@code catalog.namespace.} could match. */
  public boolean mayMatchUnder(String prefix) {
    return include.stream().anyMatch(glob -> glob.mayMatchUnder(prefix))
        && exclude.stream().noneMatch(glob -> glob.pattern().endsWith("*") && glob.matches(prefix));
  }

  public TailSettings settingsOf(String table) {
    return tail.withStart(overridden(table, TableOverride::start, tail.start()))
        .withFiles(overridden(table, TableOverride::files, tail.files()))
        .withResync(overridden(table, TableOverride::resync, tail.resync()));
  }

  Duration pollIntervalOf(String table) {
    return overridden(table, TableOverride::pollInterval, pace.pollInterval());
  }

  /**
   * How long a table must be absent to count as dropped. It may have moved onto a name whose own
   * reader has yet to notice, so every table of the catalog must have had time for a poll.
   */
  Duration dropPatience(int tables) {
    Duration longestInterval =
        overrides.stream()
            .map(TableOverride::pollInterval)
            .filter(Objects::nonNull)
            .reduce(pace.pollInterval(), BinaryOperator.maxBy(Comparator.naturalOrder()));
    // Idle tables are sure of a quarter of the budget.
    Duration cycle = Duration.ofSeconds(4L * tables / pace.maxPollsPerSecond());
    return Collections.max(List.of(pace.dropAfter(), longestInterval.multipliedBy(2), cycle));
  }

  boolean exemptFromBudget(String table) {
    return overrides.stream().anyMatch(override -> Glob.anyMatches(override.tables(), table));
  }

  /** Changes with the globs: a table that only new globs match was discovered, not created. */
  String selection() {
    return Fingerprint.of(include, exclude).toString();
  }

  private <T> T overridden(
      String table, Function<TableOverride, @Nullable T> setting, T otherwise) {
    for (TableOverride override : overrides) {
      T value = setting.apply(override);
      if (value != null && Glob.anyMatches(override.tables(), table)) {
        return value;
      }
    }
    return otherwise;
  }
}
