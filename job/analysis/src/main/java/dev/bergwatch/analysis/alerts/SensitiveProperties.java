package dev.bergwatch.analysis.alerts;

import static org.apache.iceberg.TableProperties.MAX_REF_AGE_MS;
import static org.apache.iceberg.TableProperties.MAX_SNAPSHOT_AGE_MS;
import static org.apache.iceberg.TableProperties.MIN_SNAPSHOTS_TO_KEEP;

import com.google.common.primitives.Longs;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.RefChange.Retention;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Which settings of a table can lose or misplace its data, and in which direction. */
final class SensitiveProperties {
  /** Those that decide what is kept, where it goes, what is recorded and how it is written. */
  private static final List<Glob> SENSITIVE =
      Glob.all(
          List.of(
              "gc.enabled",
              "history.expire.*",
              "write.metadata.delete-after-commit.enabled",
              "write.metadata.previous-versions-max",
              "write.data.path",
              "write.metadata.path",
              "write.folder-storage.path",
              "write.object-storage.*",
              "write.location-provider.impl",
              "write.metadata.metrics.*",
              "write.delete.mode",
              "write.update.mode",
              "write.merge.mode",
              "write.upsert.enabled",
              "write.wap.enabled",
              "encryption.*"));

  /** Of these, more keeps more. With Iceberg's defaults. */
  private static final Map<String, Long> RETENTION =
      Map.of(
          MAX_SNAPSHOT_AGE_MS,
          TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT,
          MIN_SNAPSHOTS_TO_KEEP,
          (long) TableProperties.MIN_SNAPSHOTS_TO_KEEP_DEFAULT,
          MAX_REF_AGE_MS,
          TableProperties.MAX_REF_AGE_MS_DEFAULT,
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
          (long) TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT);

  /** Iceberg's defaults of the others. To spell one out changes nothing. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          TableProperties.GC_ENABLED,
          "true",
          TableProperties.OBJECT_STORE_ENABLED,
          "false",
          TableProperties.DEFAULT_WRITE_METRICS_MODE,
          TableProperties.DEFAULT_WRITE_METRICS_MODE_DEFAULT,
          TableProperties.DELETE_MODE,
          TableProperties.DELETE_MODE_DEFAULT,
          TableProperties.UPDATE_MODE,
          TableProperties.UPDATE_MODE_DEFAULT,
          TableProperties.MERGE_MODE,
          TableProperties.MERGE_MODE_DEFAULT,
          TableProperties.UPSERT_ENABLED,
          "false",
          TableProperties.WRITE_AUDIT_PUBLISH_ENABLED,
          "false");

  private SensitiveProperties() {}

  static boolean includes(String key) {
    return Glob.anyMatches(SENSITIVE, key);
  }

  /** Null stands for unset. A value that cannot be read is not harmless. */
  static boolean isHarmless(String key, @Nullable String before, @Nullable String after) {
    if (RETENTION.containsKey(key)) {
      Long old = retention(key, before);
      Long now = retention(key, after);
      return old != null && now != null && now >= old;
    }
    if (key.equals(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED)) {
      return after == null || after.equalsIgnoreCase("false");
    }
    String usual = DEFAULTS.get(key);
    return usual != null
        && !Masking.MASK.equals(after)
        && Objects.requireNonNullElse(before, usual)
            .equalsIgnoreCase(Objects.requireNonNullElse(after, usual));
  }

  /** A ref's own retention as changes of the table's properties, which hold where it sets none. */
  static List<PropertyChange> changesOf(RefChange ref, Map<String, String> tableProperties) {
    Retention old = Objects.requireNonNullElse(ref.oldRetention(), Retention.NONE);
    Retention now = Objects.requireNonNullElse(ref.newRetention(), Retention.NONE);
    Map<String, Function<Retention, @Nullable Long>> parts = new TreeMap<>();
    parts.put(MAX_SNAPSHOT_AGE_MS, Retention::maxSnapshotAgeMs);
    parts.put(MIN_SNAPSHOTS_TO_KEEP, Retention::minSnapshotsToKeep);
    // A new tag or branch that is given a lifetime loses nothing that was there before.
    if (ref.change() != RefChange.Kind.CREATED) {
      parts.put(MAX_REF_AGE_MS, Retention::maxRefAgeMs);
    }
    List<PropertyChange> changes = new ArrayList<>();
    parts.forEach(
        (key, part) -> {
          if (!Objects.equals(part.apply(old), part.apply(now))) {
            String inherited =
                tableProperties.getOrDefault(key, String.valueOf(RETENTION.get(key)));
            changes.add(
                new PropertyChange(
                    key,
                    PropertyChange.Kind.UPDATED,
                    Objects.toString(part.apply(old), inherited),
                    Objects.toString(part.apply(now), inherited),
                    false));
          }
        });
    return changes;
  }

  private static @Nullable Long retention(String key, @Nullable String value) {
    return value == null ? RETENTION.get(key) : Longs.tryParse(value.strip());
  }
}
