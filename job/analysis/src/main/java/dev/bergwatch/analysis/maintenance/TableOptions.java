package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.analysis.settings.Spelling;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a table's {@code bergwatch.maintenance.*} properties set.
 *
 * @param problems one line for each property that is ignored; it names no value
 */
record TableOptions(Map<Setting, String> texts, List<String> problems) {

  private static final Map<String, Setting> BY_PROPERTY =
      Stream.of(Setting.values()).collect(Collectors.toMap(Setting::property, setting -> setting));

  static TableOptions of(Map<String, String> properties) {
    Map<Setting, String> texts = new EnumMap<>(Setting.class);
    List<String> problems = new ArrayList<>();
    properties.forEach(
        (key, value) -> {
          Setting setting = BY_PROPERTY.get(key);
          if (setting != null) {
            try {
              texts.put(setting, setting.checked(value));
            } catch (IllegalArgumentException e) {
              problems.add("Table property %s is ignored: %s.".formatted(key, e.getMessage()));
            }
          } else if (key.startsWith(Setting.PROPERTY_PREFIX)) {
            String advice = Spelling.didYouMean(key, BY_PROPERTY.keySet(), "Remove it.");
            problems.add("Table property %s is unknown and ignored. %s".formatted(key, advice));
          }
        });
    return new TableOptions(texts, List.copyOf(problems));
  }

  /** As table properties, those that the job must remember between two readings of the table. */
  SortedMap<String, String> timing() {
    SortedMap<String, String> properties = new TreeMap<>();
    Setting.TIMING.stream()
        .filter(texts::containsKey)
        .forEach(setting -> properties.put(setting.property(), texts.get(setting)));
    return properties;
  }
}
