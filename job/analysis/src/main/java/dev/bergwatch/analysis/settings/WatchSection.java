package dev.bergwatch.analysis.settings;

import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.source.config.WatchSettings.TableOverride;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.view.ViewSettings;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The {@code watch} and {@code masking} sections. */
public final class WatchSection {
  private static final int MAX_SQL_BYTES = 1 << 20;

  private WatchSection() {}

  public static WatchSettings read(Section watch, Section masking, Set<String> catalogs) {
    List<Glob> include = watch.tables("include", TableFilter.ALL.include());
    if (include.isEmpty()) {
      watch.problem("include", "an empty list watches nothing. Remove it to watch every table.");
    }
    requireSomeCatalog(watch, "include", include, catalogs);
    List<Glob> exclude = watch.tables("exclude", List.of());
    TailSettings usual = TailSettings.DEFAULT;
    TailSettings tail =
        new TailSettings(
            watch.parsed("start", Values::start, usual.start()),
            watch.choice("files", usual.files()),
            watch.flag("resync", usual.resync()),
            masking(masking),
            watch.duration("rewind-after", usual.rewindAfter()),
            List.of());
    List<TableOverride> overrides =
        OverrideSections.read(watch).stream().map(each -> override(each, tail, catalogs)).toList();
    if (overrides.stream().noneMatch(each -> each.files() == FileDetail.EVENTS)) {
      checkInventories(watch, tail.files(), tail.start(), tail.resync());
    }
    return new WatchSettings(
        new TableFilter(include, exclude), tail, new Overrides<>(overrides), polling(watch));
  }

  public static ViewSettings views(Section watch, Section masking, Set<String> catalogs) {
    ViewSettings usual = ViewSettings.OFF;
    boolean enabled = watch.flag("views", usual.enabled());
    if (!enabled) {
      String why = "no view is watched. Set watch.views to true.";
      watch.noEffectOf(List.of("view-poll-interval", "max-sql-size"), why);
    }
    Map<String, String> aliases = watch.section("catalog-aliases").properties();
    aliases.forEach(
        (alias, catalog) -> {
          if (!catalogs.isEmpty() && !catalogs.contains(catalog)) {
            watch
                .section("catalog-aliases")
                .problem(
                    alias,
                    "no catalog has this name. Write the engine's name, and then one of "
                        + String.join(", ", catalogs)
                        + ".");
          }
        });
    return new ViewSettings(
        enabled,
        watch.interval("view-poll-interval", usual.pollInterval()),
        Map.copyOf(aliases),
        masking.choice("hide-sql", usual.hideSql()),
        watch.parsed("max-sql-size", WatchSection::sqlSize, usual.maxSqlBytes()));
  }

  private static int sqlSize(String text) {
    long bytes = Values.bytes(text);
    if (bytes > MAX_SQL_BYTES) {
      throw new IllegalArgumentException("expected at most 1MB");
    }
    return (int) bytes;
  }

  private static PollingSettings polling(Section watch) {
    PollingSettings usual = PollingSettings.DEFAULT;
    return new PollingSettings(
        watch.interval("poll-interval", usual.pollInterval()),
        watch.integer("max-polls-per-second", usual.maxPollsPerSecond(), 1, Integer.MAX_VALUE),
        watch.interval("discovery-interval", usual.discoveryInterval()),
        watch.duration("drop-after", usual.dropAfter()),
        watch.duration("heartbeat-interval", usual.heartbeatInterval()),
        watch.flag("bulk-detection", usual.bulkDetection()));
  }

  private static TableOverride override(Section override, TailSettings tail, Set<String> catalogs) {
    List<Glob> tables = override.tables("tables", List.of());
    requireSomeCatalog(override, "tables", tables, catalogs);
    TableOverride read =
        new TableOverride(
            tables,
            override.optional("poll-interval", Values::interval),
            override.optional("start", Values::start),
            override.optional("files", text -> Values.choice(text, FileDetail.class)),
            override.optional("resync", Values::flag));
    checkInventories(
        override,
        Objects.requireNonNullElse(read.files(), tail.files()),
        read.start(),
        read.resync());
    return read;
  }

  private static void checkInventories(
      Section section, FileDetail files, @Nullable Start start, @Nullable Boolean resync) {
    String why = "inventories are made of file events. Set files to events.";
    if (files != FileDetail.EVENTS && Start.INVENTORY.equals(start)) {
      section.noEffect("start", why);
    }
    if (files != FileDetail.EVENTS && Boolean.TRUE.equals(resync)) {
      section.noEffect("resync", why);
    }
  }

  // Leaving the catalog's name out of a glob is the easiest way to watch nothing, silently.
  private static void requireSomeCatalog(
      Section section, String key, List<Glob> globs, Set<String> catalogs) {
    for (Glob glob : globs) {
      if (!catalogs.isEmpty()
          && catalogs.stream().noneMatch(name -> glob.mayMatchUnder(name + "."))) {
        section.problem(
            key,
            "%s can match no table. Globs cover catalog.namespace.table, as in %s.sales.*"
                .formatted(glob, catalogs.iterator().next()));
      }
    }
  }

  private static Masking masking(Section masking) {
    Masking usual = Masking.DEFAULT;
    List<Glob> allow = masking.globs("allow", List.of());
    boolean enabled = masking.flag("enabled", usual.enabled());
    if (!enabled) {
      masking.noEffectOf(
          List.of("patterns", "allow"), "masking.enabled is false. Remove one of the two.");
    }
    return new Masking(
        enabled,
        masking.list("patterns", WatchSection::pattern, usual.patterns()),
        masking.has("allow") ? allow : null,
        masking.globs("hide-bounds", usual.columns()),
        masking.flag("hide-partitions", usual.hidesPartitions()),
        masking.flag("hide-paths", usual.hidesPaths()));
  }

  private static Pattern pattern(String text) {
    try {
      return Pattern.compile(text, Pattern.CASE_INSENSITIVE);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "expected a regular expression (" + e.getDescription() + ")");
    }
  }
}
