package dev.bergwatch.connectors.manifest;

import static dev.bergwatch.model.value.TextBuffer.utf8;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventTemplate;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import dev.bergwatch.model.value.TextBuffer;
import dev.bergwatch.model.value.ValueText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.types.Types;

/**
 * Writes the entries of one manifest as the members of a {@link FileInfo}, straight from their
 * bytes. What does not change from file to file is encoded once.
 */
public final class FileJson {
  private static final ValueText STRING = ValueText.of(Types.StringType.get());
  private static final byte[][] CONTENTS = {
    utf8(",\"content\":\"data\""),
    utf8(",\"content\":\"position_deletes\""),
    utf8(",\"content\":\"equality_deletes\"")
  };
  private static final byte[][] COUNTS = {
    member("size_bytes"), member("values"), member("nulls"), member("nans")
  };
  private static final byte[] RECORD_COUNT = member("record_count");
  private static final byte[] SIZE_BYTES = member("size_bytes");
  private static final byte[] DATA_SEQUENCE_NUMBER = member("data_sequence_number");
  private static final byte[] FILE_SEQUENCE_NUMBER = member("file_sequence_number");
  private static final byte[] COLUMNS = member("columns");
  private static final byte[] LOWER = member("lower");
  private static final byte[] UPPER = member("upper");
  private static final byte[] LOWER_HEX = member("lower_hex");
  private static final byte[] UPPER_HEX = member("upper_hex");
  private static final byte[] EQUALITY_IDS = member("equality_ids");
  private static final byte[] REFERENCED_DATA_FILE = member("referenced_data_file");
  private static final byte[] CONTENT_OFFSET = member("content_offset");
  private static final byte[] CONTENT_SIZE_BYTES = member("content_size_bytes");
  private static final byte[] SORT_ORDER_ID = member("sort_order_id");
  private static final byte[] FIRST_ROW_ID = member("first_row_id");

  private final byte[] beforePath;
  private final int specId;
  private final PartitionJson partition;
  private final ById<ColumnJson> columns;
  private final Masking masking;

  // A manifest nearly always holds one format, so the last one's text is kept.
  private byte[] format = {};
  private byte[] beforePartition;

  FileJson(long snapshotId, int specId, PartitionJson partition, Columns table, Masking masking) {
    this.beforePath = utf8("\"snapshot_id\":\"" + snapshotId + "\",\"path\":");
    this.specId = specId;
    this.partition = partition;
    this.columns = new ById<>(id -> new ColumnJson(table.column(id)));
    this.masking = masking;
    this.beforePartition = beforePartition("");
  }

  /** Appends the members, without braces around them. */
  public void write(ManifestEntry entry, TextBuffer out) {
    writePath(entry.path, out.append(beforePath));
    out.append(CONTENTS[(int) entry.content]);
    if (!entry.format.holds(format)) {
      format = entry.format.present() ? entry.format.copy() : new byte[0];
      beforePartition = beforePartition(new String(format, StandardCharsets.UTF_8));
    }
    partition.write(entry, out.append(beforePartition));
    out.append(RECORD_COUNT).number(entry.recordCount).append(SIZE_BYTES).number(entry.sizeBytes);
    writeNullable(DATA_SEQUENCE_NUMBER, entry.dataSequenceNumber, out);
    writeNullable(FILE_SEQUENCE_NUMBER, entry.fileSequenceNumber, out);
    writeColumns(entry.statistics.present(), out.append(COLUMNS));
    if (!entry.equalityIds.isEmpty()) {
      out.append(EQUALITY_IDS).append(entry.equalityIds.toString().replace(" ", ""));
    }
    if (entry.referencedDataFile.present()) {
      writePath(entry.referencedDataFile, out.append(REFERENCED_DATA_FILE));
    }
    writeIfSet(CONTENT_OFFSET, entry.contentOffset, out);
    writeIfSet(CONTENT_SIZE_BYTES, entry.contentSizeBytes, out);
    writeIfSet(SORT_ORDER_ID, entry.sortOrderId, out);
    writeIfSet(FIRST_ROW_ID, entry.firstRowId, out);
  }

  /** Completes an event whose entry was written before its first row id was known. */
  public static Event withFirstRowId(Event event, long firstRowId) {
    return EventTemplate.adding(
        event, new TextBuffer().append(FIRST_ROW_ID).number(firstRowId).toBytes());
  }

  /** Appends the partition values alone, as a JSON object. */
  public void writePartition(ManifestEntry entry, TextBuffer out) {
    partition.write(entry, out);
  }

  /** The entry as an event would carry it, for callers that are not in a hurry. */
  public FileInfo info(ManifestEntry entry) {
    TextBuffer json = new TextBuffer().append('{');
    write(entry, json);
    try {
      return EventJson.mapper().readValue(json.append('}').toBytes(), FileInfo.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A path spells out partition values. */
  boolean pathsShowHiddenValues() {
    return !masking.hidesPaths() && partition.hidesAny();
  }

  Columns.Column column(int id) {
    return columns.get(id).column;
  }

  private void writeColumns(List<ColumnStatistics.Column> present, TextBuffer out) {
    out.append('[');
    for (int i = 0; i < present.size(); i++) {
      if (i > 0) {
        out.append(',');
      }
      ColumnStatistics.Column statistics = present.get(i);
      columns.get(statistics.id).write(statistics, out);
    }
    out.append(']');
  }

  private void writePath(ByteSlice path, TextBuffer out) {
    if (masking.hidesPaths() || !STRING.writeJson(path.data, path.offset, path.length, out)) {
      out.quoted(masking.path(path.text()));
    }
  }

  private byte[] beforePartition(String formatName) {
    return new TextBuffer()
        .append(member("format"))
        .quoted(formatName.toLowerCase(Locale.ROOT))
        .append(member("spec_id"))
        .number(specId)
        .append(member("partition"))
        .toBytes();
  }

  private static void writeNullable(byte[] name, long value, TextBuffer out) {
    if (value == ManifestEntry.ABSENT) {
      out.append(name).append("null");
    } else {
      out.append(name).number(value);
    }
  }

  private static void writeIfSet(byte[] name, long value, TextBuffer out) {
    if (value != ManifestEntry.ABSENT) {
      out.append(name).number(value);
    }
  }

  private static byte[] member(String name) {
    return utf8(",\"" + name + "\":");
  }

  private static final class ColumnJson {
    private final Columns.Column column;
    private final byte[] opening;
    private final ValueText text;
    private final boolean hidden;

    ColumnJson(Columns.Column column) {
      TextBuffer json = new TextBuffer().append("{\"id\":").number(column.id());
      String type = column.typeName();
      if (column.name() != null && type != null) {
        json.append(member("name")).quoted(column.name()).append(member("type")).quoted(type);
      }
      this.column = column;
      this.opening = json.toBytes();
      this.text = column.text();
      this.hidden = column.hidden();
    }

    void write(ColumnStatistics.Column statistics, TextBuffer out) {
      out.append(opening);
      for (int kind = 0; kind < COUNTS.length; kind++) {
        if (statistics.has(kind)) {
          out.append(COUNTS[kind]).number(statistics.counts[kind]);
        }
      }
      if (!hidden && statistics.has(ColumnStatistics.LOWER)) {
        writeBound(LOWER, LOWER_HEX, statistics.lower, out);
      }
      if (!hidden && statistics.has(ColumnStatistics.UPPER)) {
        writeBound(UPPER, UPPER_HEX, statistics.upper, out);
      }
      out.append('}');
    }

    private void writeBound(byte[] name, byte[] hexName, ByteSlice bound, TextBuffer out) {
      int start = out.length();
      if (!text.writeJson(bound.data, bound.offset, bound.length, out.append(name))) {
        out.truncate(start);
        out.append(hexName).append('"').hex(bound.data, bound.offset, bound.length).append('"');
      }
    }
  }
}
