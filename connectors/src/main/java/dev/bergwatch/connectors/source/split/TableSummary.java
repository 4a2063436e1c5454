package dev.bergwatch.connectors.source.split;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.digest.Digest;
import org.jspecify.annotations.Nullable;

/**
 * What a reader must know of a table without decoding its cursor.
 *
 * @param metadataFile of the newest version that events have spoken of; null before the first
 */
public record TableSummary(
    String id,
    TableName name,
    @Nullable String uuid,
    @Nullable String metadataFile,
    boolean owesEvents) {
  public static TableSummary of(Cursor cursor) {
    Digest latest = cursor.latest();
    return new TableSummary(
        cursor.tableId(),
        cursor.name(),
        cursor.uuid(),
        latest == null ? null : latest.version().location(),
        cursor.owesEvents());
  }
}
