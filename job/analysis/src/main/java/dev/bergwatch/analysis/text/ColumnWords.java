package dev.bergwatch.analysis.text;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A column as a page lists it.
 *
 * @param path dotted, for a nested one
 */
public record ColumnWords(
    int id, String path, String type, boolean required, boolean identifier, String comment) {
  private static final int LONGEST_COMMENT = 400;

  /** Each nested column follows its parent. */
  public static List<ColumnWords> allOf(Schema schema) {
    return schema.columns().stream()
        .flatMap(ColumnWords::withChildren)
        .map(field -> of(field, schema))
        .toList();
  }

  private static ColumnWords of(Types.NestedField field, Schema schema) {
    Type type = field.type();
    return new ColumnWords(
        field.fieldId(),
        schema.findColumnName(field.fieldId()),
        type.isNestedType() ? Text.words(type.typeId()) : type.toString(),
        field.isRequired(),
        schema.identifierFieldIds().contains(field.fieldId()),
        field.doc() == null ? "" : Text.shorten(field.doc(), LONGEST_COMMENT));
  }

  private static Stream<Types.NestedField> withChildren(Types.NestedField field) {
    List<Types.NestedField> children =
        field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
    return Stream.concat(Stream.of(field), children.stream().flatMap(ColumnWords::withChildren));
  }
}
