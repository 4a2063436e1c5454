package dev.bergwatch.connectors.source.config;

import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which tables are watched, and how. */
public record WatchSettings(
    TableFilter tables,
    TailSettings tail,
    Overrides<TableOverride> overrides,
    PollingSettings polling)
    implements Serializable {

  public static final WatchSettings ALL =
      new WatchSettings(
          TableFilter.ALL,
          TailSettings.DEFAULT,
          new Overrides<>(List.of()),
          PollingSettings.DEFAULT);

  /** Other settings for some tables, which also keep their poll interval whatever the budget. */
  public record TableOverride(
      List<Glob> tables,
      @Nullable Duration pollInterval,
      @Nullable Start start,
      @Nullable FileDetail files,
      @Nullable Boolean resync)
      implements Overrides.Entry {}

  public TailSettings settingsOf(String table) {
    return tail.withStart(overrides.valueOf(table, TableOverride::start, tail.start()))
        .withFiles(overrides.valueOf(table, TableOverride::files, tail.files()))
        .withResync(overrides.valueOf(table, TableOverride::resync, tail.resync()));
  }

  public WatchSettings withHistoryOf(List<Glob> learning) {
    return new WatchSettings(tables, tail.withHistoryOf(learning), overrides, polling);
  }

  public Duration pollIntervalOf(String table) {
    return overrides.valueOf(table, TableOverride::pollInterval, polling.pollInterval());
  }

  public boolean exemptFromBudget(String table) {
    return overrides.matching(table).findAny().isPresent();
  }

  /** Changes with the globs: a table that only new globs match was discovered, not created. */
  public String selection() {
    return Fingerprint.of(tables.include(), tables.exclude()).toString();
  }
}
