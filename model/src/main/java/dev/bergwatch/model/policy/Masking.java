package dev.bergwatch.model.policy;

import dev.bergwatch.model.event.Fingerprint;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is withheld from events, logs, reports and checkpoints.
 *
 * @param enabled false shows every property and summary value
 * @param patterns keys to mask beside the built-in ones; found anywhere in the key
 * @param allow when not null, every key that none of these matches is masked as well
 * @param columns columns, by dotted path, whose bounds and derived partition values are withheld
 * @param hidesPartitions whether every partition value reads {@code ***}
 * @param hidesPaths whether the paths of data and delete files are replaced by a hash
 */
public record Masking(
    boolean enabled,
    List<Pattern> patterns,
    @Nullable List<Glob> allow,
    List<Glob> columns,
    boolean hidesPartitions,
    boolean hidesPaths)
    implements Serializable {

  public static final String MASK = "***";
  public static final Masking DEFAULT = new Masking(true, List.of(), null, List.of(), false, false);

  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "secret|password|passwd|token|credential|authorization|jaas|(access|api|private)[^a-z0-9]?key",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern COUNTER =
      Pattern.compile(
          "(added|deleted|removed|total|changed)-(records|dvs|partition-count|[a-z-]*(files|size|deletes))");
  private static final String PARTITION_SUMMARY = "partitions.";

  public boolean masks(String key) {
    return looksSecret(key) || (enabled && allow != null && !Glob.anyMatches(allow, key));
  }

  /** The properties as they may be shown, sorted by key. */
  public SortedMap<String, String> properties(Map<String, String> properties) {
    SortedMap<String, String> shown = new TreeMap<>(properties);
    shown.replaceAll((key, value) -> masks(key) ? MASK : value);
    return shown;
  }

  /** A snapshot summary as it may be shown. An allowlist need not name Iceberg's own counters. */
  public SortedMap<String, String> summary(Map<String, String> summary) {
    SortedMap<String, String> shown = new TreeMap<>(summary);
    shown.replaceAll(
        (key, value) ->
            (COUNTER.matcher(key).matches() ? looksSecret(key) : masks(key)) ? MASK : value);
    if (hidesPartitions || !columns.isEmpty()) {
      // These keys spell out partition values.
      shown.keySet().removeIf(key -> key.startsWith(PARTITION_SUMMARY));
    }
    return shown;
  }

  public boolean hidesBoundsOf(String columnPath) {
    return Glob.anyMatches(columns, columnPath);
  }

  /** A file's path as it may be shown. The hash is stable, so a mirror can still match removals. */
  public String path(String path) {
    return hidesPaths ? "hash:" + Fingerprint.of(path) : path;
  }

  private boolean looksSecret(String key) {
    return enabled
        && (SECRET_KEY.matcher(key).find()
            || patterns.stream().anyMatch(pattern -> pattern.matcher(key).find()));
  }
}
