package dev.bergwatch.console.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.console.store.GainRows;
import dev.bergwatch.model.event.MaintenanceGain;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What the retained resolutions gained.
 *
 * @param files by rewrites of data files and delete files
 * @param manifests by rewrites of manifests
 */
public record GainSums(Sum files, Sum manifests) {
  /** The requests are those whose resolution had figures. */
  public record Sum(long requests, @JsonUnwrapped MaintenanceGain gain) {}

  /** Null is for all tables. */
  public static GainSums of(Handle handle, @Nullable List<Long> tableIds) {
    return new GainSums(sum(handle, tableIds, false), sum(handle, tableIds, true));
  }

  public long requests() {
    return files.requests + manifests.requests;
  }

  private static Sum sum(Handle handle, @Nullable List<Long> tableIds, boolean ofManifests) {
    return new Select("gain_sums")
        .where("of_manifests = ?", ofManifests)
        .whereIn("table_id", tableIds)
        .one(
            handle,
            "sum(requests), " + GainRows.each("sum(#) AS #"),
            (row, context) -> new Sum(row.getLong(1), GainRows.read(row)));
  }
}
