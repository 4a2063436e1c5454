package dev.bergwatch.connectors.manifest;

import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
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
  private boolean leftOutColumns;
  private boolean exact = true;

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
        sum = find(statistics.id, () -> json.column(statistics.id));
        leftOutColumns |= sum == null;
        lastIds[i] = statistics.id;
        lastSums[i] = sum;
      }
      if (sum != null) {
        sum.add(statistics, json, file);
      }
    }
  }

  /** For some of one manifest's files, on another thread. */
  public ColumnTotals newPart() {
    return new ColumnTotals(masking);
  }

  /**
   * Takes over what a part has been given since the last time. Those must be the next files in
   * order.
   */
  public void takeFrom(ColumnTotals part) {
    rows += part.rows;
    part.rows = 0;
    withholdsSamples |= part.withholdsSamples;
    part.sums.forEach(
        (id, partial) -> {
          ColumnSum sum = find(id, partial::column);
          exact &= sum != null && sum.takeFrom(partial);
        });
    exact &= !part.leftOutColumns;
  }

  /** False if parts may have summed to something else than one pass over the files gives. */
  public boolean isExact() {
    return exact;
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

  private @Nullable ColumnSum find(int id, Supplier<Columns.Column> column) {
    return sums.size() == MAX_COLUMNS
        ? sums.get(id)
        : sums.computeIfAbsent(id, unseen -> new ColumnSum(column.get()));
  }
}
