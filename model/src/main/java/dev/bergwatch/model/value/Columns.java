package dev.bergwatch.model.value;

import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What the field ids in manifests mean at one version of a table, and which are withheld.
 *
 * <p>An id is looked up in the current schema, then in the retained ones from the newest down, so
 * the bounds of a dropped column keep their name and type.
 */
public final class Columns {
  private static final Schema POSITION_DELETES =
      new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
  private static final Schema ROW_LINEAGE =
      new Schema(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);

  /**
   * One field id. Name and type are null if no schema has it.
   *
   * @param name the dotted path
   * @param hidden whether its bounds must be withheld
   */
  public record Column(int id, @Nullable String name, @Nullable Type type, boolean hidden) {
    public ValueText text() {
      return ValueText.of(type);
    }

    /** The type as the spec's JSON spells it; a nested type by its kind alone. */
    public @Nullable String typeName() {
      if (type == null) {
        return null;
      }
      return type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type.toString();
    }
  }

  private final List<Schema> schemas;
  private final @Nullable Schema written;
  private final Masking masking;

  private Columns(List<Schema> schemas, @Nullable Schema written, Masking masking) {
    this.schemas = schemas;
    this.written = written;
    this.masking = masking;
  }

  public static Columns of(TableMetadata version, Masking masking) {
    List<Schema> schemas = new ArrayList<>(version.schemas());
    schemas.sort(
        Comparator.comparing((Schema schema) -> schema.schemaId() == version.currentSchemaId())
            .thenComparingInt(Schema::schemaId)
            .reversed());
    schemas.add(POSITION_DELETES);
    schemas.add(ROW_LINEAGE);
    return new Columns(schemas, null, masking);
  }

  /**
   * For a manifest that records the schema it was written with. That schema wins where REPLACE
   * TABLE has since given an id a type that the old values do not fit.
   */
  public Columns writtenWith(@Nullable Schema schema) {
    return new Columns(schemas, schema, masking);
  }

  public Column column(int id) {
    // A schema builds its indexes on first use, and a manifest's blocks are read by several
    // threads.
    synchronized (Columns.class) {
      return find(id);
    }
  }

  private Column find(int id) {
    Schema home = null;
    for (Schema schema : schemas) {
      if (schema.findField(id) != null) {
        home = schema;
        break;
      }
    }
    if (written != null
        && written.findField(id) != null
        && (home == null || !fits(written.findType(id), home.findType(id)))) {
      home = written;
    }
    if (home == null) {
      // Nothing shows that it is not one of the hidden columns.
      return new Column(id, null, null, !masking.columns().isEmpty());
    }
    return new Column(id, home.findColumnName(id), home.findType(id), hides(id));
  }

  public ValueText text(PartitionField field) {
    return ValueText.of(field.transform(), column(field.sourceId()).type());
  }

  /** Whether the field's values read {@link Masking#MASK}. */
  public boolean hides(PartitionField field) {
    return masking.hidesPartitions() || column(field.sourceId()).hidden();
  }

  /** A column stays hidden under any name that it has had, and with the struct that holds it. */
  private boolean hides(int id) {
    if (id == MetadataColumns.DELETE_FILE_PATH.fieldId() && masking.hidesPaths()) {
      return true;
    }
    return !masking.columns().isEmpty()
        && Stream.concat(schemas.stream(), Stream.ofNullable(written))
            .map(schema -> schema.findColumnName(id))
            .anyMatch(path -> path != null && hidesPathOrParent(path));
  }

  private boolean hidesPathOrParent(String path) {
    int dot = path.lastIndexOf('.');
    return masking.hidesBoundsOf(path) || (dot > 0 && hidesPathOrParent(path.substring(0, dot)));
  }

  private static boolean fits(Type old, Type now) {
    if (!old.isPrimitiveType() || !now.isPrimitiveType()) {
      return old.typeId() == now.typeId();
    }
    return TypeUtil.isPromotionAllowed(old, now.asPrimitiveType())
        || old.typeId() == Type.TypeID.UNKNOWN
        || (old.typeId() == Type.TypeID.DATE
            && (now.equals(Types.TimestampType.withoutZone())
                || now.equals(Types.TimestampNanoType.withoutZone())));
  }
}
