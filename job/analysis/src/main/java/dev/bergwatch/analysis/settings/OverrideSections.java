package dev.bergwatch.analysis.settings;

import dev.bergwatch.model.policy.Glob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An {@code overrides} list, in which the first entry that matches and has a setting wins. */
public final class OverrideSections {
  private static final String TABLES = "tables";

  private OverrideSections() {}

  /** Requires each entry's tables, and warns of the settings that can never win. */
  public static List<Section> read(Section parent) {
    List<Section> entries = parent.sections("overrides");
    Map<String, List<Glob>> settledBySetting = new HashMap<>();
    for (Section entry : entries) {
      entry.require(TABLES);
      List<Glob> tables = entry.globs(TABLES, List.of());
      for (String setting : entry.keys()) {
        List<Glob> settled = settledBySetting.computeIfAbsent(setting, key -> new ArrayList<>());
        if (!setting.equals(TABLES)
            && !tables.isEmpty()
            && tables.stream()
                .allMatch(glob -> settled.stream().anyMatch(earlier -> earlier.covers(glob)))) {
          entry.noEffect(
              setting,
              "an earlier override sets it for all of these tables. Put the narrower one first.");
        }
        settled.addAll(tables);
      }
    }
    return entries;
  }
}
