package dev.bergwatch.connectors.manifest;

import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import dev.bergwatch.model.value.TextBuffer;
import dev.bergwatch.model.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/** Writes the partition values of one manifest's entries as a JSON object. */
final class PartitionJson {
  private static final byte[] NULL = TextBuffer.utf8("null");
  private static final byte[] MASK = new TextBuffer().quoted(Masking.MASK).toBytes();

  private final List<Field> fields = new ArrayList<>();

  /** The spec is null if the table no longer has it; the manifest's own names then stand in. */
  PartitionJson(
      @Nullable PartitionSpec spec, ManifestEntry entry, Columns columns, Masking masking) {
    List<EntryLayout.StoredField> stored = entry.partitionFields;
    if (spec == null) {
      boolean hidden = masking.hidesPartitions() || !masking.columns().isEmpty();
      for (int at = 0; at < stored.size(); at++) {
        fields.add(
            new Field(stored.get(at).name(), at, ValueText.of(stored.get(at).type()), hidden));
      }
      return;
    }
    int[] positions =
        entry.positionsOf(spec.fields().stream().map(PartitionField::fieldId).toList());
    for (PartitionField field : spec.fields()) {
      int at = positions[fields.size()];
      ValueText text = columns.text(field);
      if (!text.known() && at >= 0) {
        text = ValueText.of(stored.get(at).type());
      }
      fields.add(new Field(field.name(), at, text, columns.hides(field)));
    }
  }

  boolean hidesAny() {
    return fields.stream().anyMatch(field -> field.hidden);
  }

  void write(ManifestEntry entry, TextBuffer out) {
    out.append('{');
    for (int i = 0; i < fields.size(); i++) {
      if (i > 0) {
        out.append(',');
      }
      fields.get(i).write(entry, out);
    }
    out.append('}');
  }

  private static final class Field {
    private final byte[] name;
    private final int storedAt;
    private final ValueText text;
    private final boolean hidden;

    Field(String name, int storedAt, ValueText text, boolean hidden) {
      this.name = new TextBuffer().quoted(name).append(':').toBytes();
      this.storedAt = storedAt;
      this.text = text;
      this.hidden = hidden;
    }

    void write(ManifestEntry entry, TextBuffer out) {
      out.append(name);
      ByteSlice value = storedAt < 0 ? null : entry.partition[storedAt];
      if (hidden) {
        out.append(MASK);
      } else if (value == null || !value.present()) {
        out.append(NULL);
      } else if (!text.writeJson(value.data, value.offset, value.length, out)) {
        out.append('"').hex(value.data, value.offset, value.length).append('"');
      }
    }
  }
}
