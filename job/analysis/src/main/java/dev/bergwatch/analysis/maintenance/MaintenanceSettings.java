package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.analysis.settings.OverrideSections;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Overrides;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code maintenance} section of the configuration.
 *
 * @param layers the overrides in file order, then what holds for all tables
 */
public record MaintenanceSettings(Overrides<Layer> layers, Limits limits) implements Serializable {
  record Layer(
      List<Glob> tables,
      Map<Setting, String> texts,
      @Nullable String sparkCatalog,
      @Nullable String trinoCatalog,
      @Nullable List<Engine> engines)
      implements Overrides.Entry {
    boolean enables() {
      return texts.containsKey(Setting.ENABLED) && Values.flag(texts.get(Setting.ENABLED));
    }
  }

  /**
   * What bounds the feed's state and its load on catalogs.
   *
   * @param partitions that wait for a check, for each table
   * @param openRequests for partitions, for each table
   * @param checksPerSecond for the whole job
   * @param concurrentChecks for each subtask
   */
  public record Limits(
      int partitions,
      int openRequests,
      double checksPerSecond,
      int concurrentChecks,
      Duration checkTimeout)
      implements Serializable {}

  public static MaintenanceSettings read(Section section) {
    Layer all = layer(section, List.of(new Glob("*")));
    List<Layer> layers = new ArrayList<>();
    for (Section override : OverrideSections.read(section)) {
      layers.add(layer(override, override.tables("tables", List.of())));
    }
    layers.add(all);
    MaintenanceSettings settings =
        new MaintenanceSettings(
            new Overrides<>(layers),
            new Limits(
                section.integer("max-tracked-partitions", 1000, 1, 100_000),
                section.integer("max-open-requests", 200, 1, 100_000),
                section.decimal("max-checks-per-second", 5, 0.001, 10_000),
                section.integer("max-concurrent-checks", 4, 1, 64),
                section.interval("check-timeout", Duration.ofMinutes(10))));
    if (!settings.enabled()) {
      // What concerns the statements serves `health` too.
      section.noEffectOf(
          section.keys().stream()
              .filter(
                  key ->
                      !Set.of("enabled", "spark-catalog", "trino-catalog", "engines").contains(key))
              .toList(),
          "maintenance.enabled is false. Remove one of the two.");
    }
    return settings;
  }

  /** False if no table is looked at, whatever its own properties say. */
  public boolean enabled() {
    List<Layer> all = layers.entries();
    return all.stream().anyMatch(Layer::enables)
        || all.get(all.size() - 1).texts().get(Setting.ENABLED) == null;
  }

  /**
   * Setting by setting, the table's own value wins, then the first override that has one. But a
   * table cannot opt in where the configuration has left it out.
   */
  Policy policyOf(String table, TableOptions own) {
    Map<Setting, String> texts = new EnumMap<>(Setting.class);
    layers.matching(table).forEach(layer -> layer.texts().forEach(texts::putIfAbsent));
    if (Values.flag(texts.getOrDefault(Setting.ENABLED, Setting.ENABLED.otherwise()))) {
      texts.putAll(own.texts());
    }
    return Policy.of(texts);
  }

  /** The name that Spark knows the table's catalog by. A table cannot set this for itself. */
  public String sparkCatalogOf(String table, String otherwise) {
    return layers.valueOf(table, Layer::sparkCatalog, otherwise);
  }

  public String trinoCatalogOf(String table, String otherwise) {
    return layers.valueOf(table, Layer::trinoCatalog, otherwise);
  }

  /** Those beside Spark. Unless they are listed, naming Trino's catalog asks for Trino. */
  public Set<Engine> enginesOf(String table) {
    List<Engine> implied = trinoCatalogOf(table, "").isEmpty() ? List.of() : List.of(Engine.TRINO);
    Set<Engine> engines = EnumSet.noneOf(Engine.class);
    engines.addAll(layers.valueOf(table, Layer::engines, implied));
    engines.remove(Engine.SPARK);
    return engines;
  }

  private static Layer layer(Section section, List<Glob> tables) {
    Map<Setting, String> texts = new EnumMap<>(Setting.class);
    for (Setting setting : Setting.values()) {
      String key = setting.key();
      String text =
          setting == Setting.ACTIONS
              ? String.join(",", section.list(key, setting::checked, List.of(setting.otherwise())))
              : section.parsed(key, setting::checked, setting.otherwise());
      if (section.has(key) && !text.isEmpty()) {
        texts.put(setting, text);
      } else if (section.has(key)
          && setting == Setting.ACTIONS
          && section.texts(key, List.of()).isEmpty()) {
        section.problem(key, "is empty. To request nothing, set enabled: false.");
      }
    }
    List<Engine> engines =
        section.list("engines", text -> Values.choice(text, Engine.class), List.of(Engine.SPARK));
    return new Layer(
        tables,
        texts,
        section.optional("spark-catalog", SparkSql::checkedName),
        section.optional("trino-catalog", TrinoSql::checkedCatalog),
        section.has("engines") ? engines : null);
  }
}
