package dev.bergwatch.connectors.manifest;

import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.policy.Masking;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of the data files that one snapshot added, and their statistics by column. */
public final class ColumnTotals {
  /** Of a wider table, those that appear first. Iceberg keeps statistics of 100 by default. */
  private static final int MAX_COLUMNS = 1000;

  private final Masking masking;
  private final Map<Integer, ColumnSum> sums = new LinkedHashMap<>();
  private long rows;
  private @Nullable FileJson manifest;
  private boolean withholdsSamples;

  // Most files have the same columns as the one before, so each is first sought at its old place.
  private final int[] lastIds = new int[MAX_COLUMNS];
  private final @Nullable ColumnSum[] lastSums = new ColumnSum[MAX_COLUMNS];

  public ColumnTotals(Masking masking) {
    this.masking = masking;
  }

  /** Passes over delete files. */
  @SuppressWarnings("ReferenceEquality") // There is one encoder for each manifest.
  public void add(FileJson json, ManifestEntry file) {
    if (file.holdsDeletes()) {
      return;
    }
    if (json != manifest) {
      manifest = json;
      withholdsSamples |= json.pathsShowHiddenValues();
    }
    rows += file.recordCount;
    List<ColumnStatistics.Column> present = file.statistics.present();
    for (int i = 0; i < Math.min(present.size(), MAX_COLUMNS); i++) {
      ColumnStatistics.Column statistics = present.get(i);
      ColumnSum sum = lastSums[i];
      if (sum == null || lastIds[i] != statistics.id) {
        sum = find(statistics.id, json);
        lastIds[i] = statistics.id;
        lastSums[i] = sum;
      }
      if (sum != null) {
        sum.add(statistics, json, file);
      }
    }
  }

  public SnapshotInfo addTo(SnapshotInfo published) {
    Map<String, Integer> samples = new LinkedHashMap<>();
    Function<@Nullable String, @Nullable Integer> sample =
        path ->
            path == null || withholdsSamples
                ? null
                : samples.computeIfAbsent(masking.path(path), unseen -> samples.size());
    List<ColumnTotal> columns =
        sums.values().stream()
            .map(sum -> sum.total(sample))
            .sorted(Comparator.comparingInt(ColumnTotal::id))
            .toList();
    return published.withTotals(rows, columns, List.copyOf(samples.keySet()));
  }

  private @Nullable ColumnSum find(int id, FileJson json) {
    return sums.size() == MAX_COLUMNS
        ? sums.get(id)
        : sums.computeIfAbsent(id, unseen -> new ColumnSum(json.column(id)));
  }
}
