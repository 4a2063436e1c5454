package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.scan.RewriteRules;
import dev.bergwatch.model.event.MaintenanceAction;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The settings in force for one table.
 *
 * @param actions empty when the table has opted out
 */
record Policy(
    Set<MaintenanceAction> actions,
    long settleMs,
    long maxWaitMs,
    long coolDownMs,
    RewriteRules rules,
    int minSmallManifests,
    int minExpiredSnapshots) {

  /** From checked texts; a setting that is absent has its default. */
  static Policy of(Map<Setting, String> texts) {
    Function<Setting, String> text = setting -> texts.getOrDefault(setting, setting.otherwise());
    String target = text.apply(Setting.TARGET_FILE_SIZE_BYTES);
    return new Policy(
        Values.flag(text.apply(Setting.ENABLED))
            ? Setting.actions(text.apply(Setting.ACTIONS))
            : Set.of(),
        Values.duration(text.apply(Setting.SETTLE)).toMillis(),
        Values.duration(text.apply(Setting.MAX_WAIT)).toMillis(),
        Values.interval(text.apply(Setting.COOL_DOWN)).toMillis(),
        new RewriteRules(
            target.isEmpty() ? null : Setting.size(target),
            Setting.count(text.apply(Setting.MIN_INPUT_FILES)),
            Setting.count(text.apply(Setting.DELETE_FILE_THRESHOLD)),
            Setting.ratio(text.apply(Setting.DELETE_RATIO_THRESHOLD))),
        Setting.count(text.apply(Setting.MIN_SMALL_MANIFESTS)),
        Setting.count(text.apply(Setting.MIN_EXPIRED_SNAPSHOTS)));
  }

  boolean enabled() {
    return !actions.isEmpty();
  }
}
