package dev.bergwatch.model.digest;

import dev.bergwatch.model.policy.Masking;
import java.util.Map;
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

  static Definition of(TableMetadata metadata, Masking masking, String salt) {
    return new Definition(
        metadata.formatVersion(),
        metadata.location(),
        PropertyValue.ofAll(metadata.properties(), masking::masks, salt),
        SchemaParser.toJson(metadata.schema()),
        PartitionSpecParser.toJson(metadata.spec()),
        SortOrderParser.toJson(metadata.sortOrder()));
  }

  public Schema schema() {
    return SchemaJson.parse(schemaJson);
  }

  /** The properties as they may be shown, sorted by key. */
  public Map<String, String> shownProperties() {
    return PropertyValue.shown(properties);
  }
}
