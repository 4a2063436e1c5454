package dev.bergwatch.model.digest;

import dev.bergwatch.model.policy.Masking;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;

/**
 * What DDL can change. Schema, spec and order are held as Iceberg's JSON, which is a stable form.
 */
public record Definition(
    int formatVersion,
    String location,
    Map<String, PropertyValue> properties,
    String schemaJson,
    String specJson,
    String sortOrderJson) {

  /** Nessie injects the branch's head here, so it changes with commits to other tables. */
  private static final String NESSIE_COMMIT_ID = "nessie.commit.id";

  static Definition of(TableMetadata metadata, Masking masking, String salt) {
    Map<String, PropertyValue> properties = new TreeMap<>();
    metadata
        .properties()
        .forEach(
            (key, value) ->
                properties.put(key, PropertyValue.of(key, value, masking.masks(key), salt)));
    properties.remove(NESSIE_COMMIT_ID);
    return new Definition(
        metadata.formatVersion(),
        metadata.location(),
        Collections.unmodifiableMap(properties),
        SchemaParser.toJson(metadata.schema()),
        PartitionSpecParser.toJson(metadata.spec()),
        SortOrderParser.toJson(metadata.sortOrder()));
  }

  public Schema schema() {
    return SchemaJson.parse(schemaJson);
  }

  /** The properties as they may be shown, sorted by key. */
  public Map<String, String> shownProperties() {
    Map<String, String> shown = new TreeMap<>();
    properties.forEach((key, value) -> shown.put(key, value.shown()));
    return shown;
  }
}
