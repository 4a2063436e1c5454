package dev.bergwatch.model.event;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view at one of its versions.
 *
 * @param sqlTruncated whether any dialect's SQL was cut at the size limit
 * @param otherDialects SQL by dialect, if the version has more than one
 * @param defaultCatalog the engine's name for it
 * @param schema in Iceberg's JSON form
 * @param inputs the full names of the tables and views that the SQL reads
 * @param inputsComplete false if it may read more
 * @param columnLineage of those columns where it is certain
 */
public record ViewInfo(
    int versionId,
    String sql,
    boolean sqlTruncated,
    String dialect,
    Map<String, String> otherDialects,
    @Nullable String defaultCatalog,
    List<String> defaultNamespace,
    JsonNode schema,
    String location,
    Map<String, String> properties,
    Writer writer,
    List<String> inputs,
    boolean inputsComplete,
    List<ColumnRead> reads,
    List<ColumnLineage> columnLineage)
    implements ViewData {

  @Override
  public ViewInfo view() {
    return this;
  }
}
