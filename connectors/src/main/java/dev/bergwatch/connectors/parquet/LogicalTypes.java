package dev.bergwatch.connectors.parquet;

import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * The format has readers ignore a logical type that they do not know, or do not know on that
 * physical type. parquet-java refuses the file instead.
 */
final class LogicalTypes {
  private LogicalTypes() {}

  /** Without row groups, which the converter would reject where we want to report on them. */
  static MessageType convert(List<SchemaElement> schema, @Nullable List<ColumnOrder> orders)
      throws IOException {
    FileMetaData bare = new FileMetaData(1, schema, 0, List.of()).setColumn_orders(orders);
    return new ParquetMetadataConverter().fromParquetMetadata(bare).getFileMetaData().getSchema();
  }

  static boolean isUnknown(SchemaElement element) {
    if (!element.isSetLogicalType()) {
      return false;
    }
    if (!element.isSetType()) {
      return !element.getLogicalType().isSet();
    }
    SchemaElement alone = element.deepCopy().setRepetition_type(FieldRepetitionType.OPTIONAL);
    try {
      convert(List.of(new SchemaElement("probe").setNum_children(1), alone), null);
      return false;
    } catch (IOException | RuntimeException unknown) {
      return true;
    }
  }

  static SchemaElement without(SchemaElement element) {
    SchemaElement plain = element.deepCopy();
    plain.unsetLogicalType();
    return plain;
  }
}
