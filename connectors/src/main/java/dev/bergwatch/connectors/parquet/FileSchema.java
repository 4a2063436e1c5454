package dev.bergwatch.connectors.parquet;

import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A file's schema, flattened, and which of its columns masking withholds. */
final class FileSchema {
  private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-F]{2})");

  private final MessageType message;
  private final Masking masking;
  private final List<Footer.Field> fields = new ArrayList<>();
  private final Map<List<String>, Column> columns = new HashMap<>();

  /** By position in the footer's schema, which lists the root and then the fields depth first. */
  private final BitSet unknownTypes = new BitSet();

  /**
   * A leaf of the schema, as we show it and as parquet-java decodes it.
   *
   * @param ordered false if its logical type is unknown, and so the order of its statistics
   */
  record Column(Footer.Field field, ColumnDescriptor descriptor, boolean ordered) {}

  FileSchema(FileMetaData footer, Masking masking) throws IOException {
    List<SchemaElement> elements = new ArrayList<>(footer.schema);
    for (int i = 0; i < elements.size(); i++) {
      if (LogicalTypes.isUnknown(elements.get(i))) {
        elements.set(i, LogicalTypes.without(elements.get(i)));
        unknownTypes.set(i);
      }
    }
    this.message = LogicalTypes.convert(elements, footer.column_orders);
    this.masking = masking;
    add(message, List.of(), "", false);
  }

  List<Footer.Field> fields() {
    return List.copyOf(fields);
  }

  @Nullable Column column(List<String> path) {
    return columns.get(path);
  }

  /** Masking names columns as Iceberg does, without the wrapper inside a list or a map. */
  private void add(GroupType group, List<String> parents, String icebergPrefix, boolean withheld) {
    for (Type type : group.getFields()) {
      List<String> path = Stream.concat(parents.stream(), Stream.of(type.getName())).toList();
      boolean hidden =
          withheld
              || masking.hidesBoundsOf(icebergPrefix + type.getName())
              || masking.hidesBoundsOf(unescaped(icebergPrefix + type.getName()))
              || masking.hidesBoundsOf(String.join(".", path))
              || (masking.hidesPaths() && holdsPaths(type));
      String[] steps = path.toArray(String[]::new);
      LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
      boolean unknown = unknownTypes.get(fields.size() + 1);
      Footer.Field field =
          new Footer.Field(
              String.join(".", path),
              type.getName(),
              parents.size(),
              type.getId() == null ? null : type.getId().intValue(),
              type.getRepetition().name().toLowerCase(Locale.ROOT),
              type.isPrimitive() ? physicalType(type.asPrimitiveType()) : null,
              logical != null ? logical.toString() : unknown ? "UNRECOGNIZED" : null,
              message.getMaxDefinitionLevel(steps),
              message.getMaxRepetitionLevel(steps),
              hidden);
      fields.add(field);
      if (type.isPrimitive()) {
        columns.put(path, new Column(field, message.getColumnDescription(steps), !unknown));
      } else {
        boolean wrapper =
            group.getLogicalTypeAnnotation() != null && type.isRepetition(Type.Repetition.REPEATED);
        String prefix = wrapper ? icebergPrefix : icebergPrefix + type.getName() + ".";
        add(type.asGroupType(), path, prefix, hidden);
      }
    }
  }

  /**
   * Iceberg writes {@code unit price} as {@code unit_x20price}, and {@code 2nd} as {@code _2nd}.
   */
  private static String unescaped(String path) {
    return ESCAPE
        .matcher(path.replaceAll("(^|\\.)_(?=\\d)", "$1"))
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
  }

  private static boolean holdsPaths(Type type) {
    return type.getId() != null
        && type.getId().intValue() == MetadataColumns.DELETE_FILE_PATH.fieldId();
  }

  /** The format's own name, which parquet-java's differs from in one case. */
  private static String physicalType(PrimitiveType type) {
    PrimitiveType.PrimitiveTypeName name = type.getPrimitiveTypeName();
    return name == PrimitiveType.PrimitiveTypeName.BINARY ? "BYTE_ARRAY" : name.name();
  }
}
