package dev.bergwatch.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.policy.Masking;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.jspecify.annotations.Nullable;

/** Finds and parses a footer, in two reads: the file's last eight bytes, then the footer. */
final class FooterDecoder {
  static final String MAGIC = "PAR1";
  static final int MAGIC_BYTES = 4;

  private static final String ENCRYPTED_MAGIC = "PARE";
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;
  private static final int MAX_FOOTER_BYTES = 64 << 20;

  private final ParquetMetadataConverter converter = new ParquetMetadataConverter();
  private final FileMetaData thrift;
  private final FileSchema schema;
  private final Footer footer;

  static FooterDecoder read(RangeReader file, Masking masking) {
    ByteRange range = locate(file);
    byte[] bytes = file.read(range);
    try {
      // The limit keeps a damaged length from being allocated.
      FileMetaData thrift = Util.readFileMetaData(new ByteArrayInputStream(bytes), bytes.length);
      return new FooterDecoder(thrift, range, masking);
    } catch (UnreadableParquetException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // Thrift's own message can quote the footer, with the statistics that masking withholds.
      throw new UnreadableParquetException(
          "footer_unreadable", "the footer at bytes %s is damaged".formatted(range), e);
    }
  }

  private FooterDecoder(FileMetaData thrift, ByteRange range, Masking masking) throws IOException {
    this.thrift = thrift;
    this.schema = new FileSchema(thrift, masking);
    Map<String, String> keyValues = new HashMap<>();
    if (thrift.isSetKey_value_metadata()) {
      thrift.key_value_metadata.forEach(
          pair -> keyValues.put(pair.key, Objects.toString(pair.value, "")));
    }
    this.footer =
        new Footer(
            range.end() + TRAILER_BYTES,
            range,
            thrift.version,
            thrift.created_by,
            thrift.num_rows,
            masking.properties(keyValues),
            schema.fields(),
            IntStream.range(0, thrift.row_groups.size()).mapToObj(this::rowGroup).toList());
  }

  Footer footer() {
    return footer;
  }

  /** Null when the chunk names a column that the schema lacks. */
  FileSchema.@Nullable Column column(Chunk chunk) {
    return schema.column(metadata(chunk).path_in_schema);
  }

  /** Whether the chunk's minimum sorts above its maximum, in the column's own order. */
  boolean hasInvertedStatistics(Chunk chunk) {
    Statistics<?> statistics = typedStatistics(metadata(chunk));
    return statistics != null && inverted(statistics);
  }

  private static <T extends Comparable<T>> boolean inverted(Statistics<T> statistics) {
    return statistics.compareMinToValue(statistics.genericGetMax()) > 0;
  }

  boolean isEncrypted(Chunk chunk) {
    return thriftChunk(chunk).isSetCrypto_metadata();
  }

  private ColumnMetaData metadata(Chunk chunk) {
    return thriftChunk(chunk).meta_data;
  }

  private ColumnChunk thriftChunk(Chunk chunk) {
    return thrift.row_groups.get(chunk.rowGroup()).columns.get(chunk.columnNumber());
  }

  private static ByteRange locate(RangeReader file) {
    if (file.length() < MAGIC_BYTES + TRAILER_BYTES) {
      throw new UnreadableParquetException(
          "not_parquet", "%d bytes are too few for a Parquet file".formatted(file.length()));
    }
    long trailerOffset = file.length() - TRAILER_BYTES;
    byte[] trailer = file.read(new ByteRange(trailerOffset, TRAILER_BYTES));
    String magic = new String(trailer, Integer.BYTES, MAGIC_BYTES, StandardCharsets.ISO_8859_1);
    if (magic.equals(ENCRYPTED_MAGIC)) {
      throw new UnreadableParquetException(
          UnreadableParquetException.ENCRYPTED, "the footer is encrypted");
    }
    if (!magic.equals(MAGIC)) {
      throw new UnreadableParquetException(
          "not_parquet", "it does not end in PAR1, so it is cut short or not Parquet");
    }
    int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length <= 0 || length > trailerOffset - MAGIC_BYTES) {
      throw new UnreadableParquetException(
          "footer_unreadable",
          "a footer of %d bytes does not fit a file of %d".formatted(length, file.length()));
    }
    if (length > MAX_FOOTER_BYTES) {
      throw new UnreadableParquetException(
          UnreadableParquetException.TOO_LARGE,
          "the footer has %d bytes; at most 64 MiB are read".formatted(length));
    }
    return new ByteRange(trailerOffset - length, length);
  }

  private Footer.RowGroup rowGroup(int index) {
    RowGroup group = thrift.row_groups.get(index);
    return new Footer.RowGroup(
        index,
        group.num_rows,
        IntStream.range(0, group.columns.size())
            .mapToObj(number -> chunk(index, number, group.columns.get(number)))
            .toList());
  }

  private Chunk chunk(int rowGroup, int number, ColumnChunk chunk) {
    ColumnMetaData meta = chunk.meta_data;
    if (meta == null && chunk.isSetCrypto_metadata()) {
      throw new UnreadableParquetException(
          UnreadableParquetException.ENCRYPTED, "a column's metadata is encrypted");
    }
    // Some writers put 0 for "no dictionary".
    Long dictionary =
        requireNonNull(meta).dictionary_page_offset > 0 ? meta.dictionary_page_offset : null;
    boolean dictionaryFirst =
        dictionary != null && (dictionary < meta.data_page_offset || meta.data_page_offset == 0);
    return new Chunk(
        rowGroup,
        number,
        String.join(".", meta.path_in_schema),
        meta.type.name(),
        meta.codec.name(),
        meta.encodings.stream().map(known -> Objects.toString(known, "UNKNOWN")).sorted().toList(),
        meta.num_values,
        meta.total_uncompressed_size,
        new ByteRange(
            dictionaryFirst ? meta.dictionary_page_offset : meta.data_page_offset,
            meta.total_compressed_size),
        meta.data_page_offset,
        dictionary,
        statistics(meta),
        range(chunk.column_index_offset, chunk.column_index_length),
        range(chunk.offset_index_offset, chunk.offset_index_length),
        range(meta.bloom_filter_offset, meta.bloom_filter_length));
  }

  private static @Nullable ByteRange range(long offset, int length) {
    return offset == 0 ? null : new ByteRange(offset, length);
  }

  private Chunk.@Nullable Statistics statistics(ColumnMetaData meta) {
    if (!meta.isSetStatistics()) {
      return null;
    }
    FileSchema.Column column = schema.column(meta.path_in_schema);
    boolean withheld = column == null || column.field().withheld();
    Statistics<?> typed = typedStatistics(meta);
    String min = floatText(meta, meta.statistics.getMin_value());
    String max = floatText(meta, meta.statistics.getMax_value());
    if (min == null && typed != null) {
      min = typed.minAsString();
      max = typed.maxAsString();
    }
    return new Chunk.Statistics(
        withheld && min != null ? Masking.MASK : min,
        withheld && max != null ? Masking.MASK : max,
        meta.statistics.isSetNull_count() ? meta.statistics.null_count : null,
        meta.statistics.isSetDistinct_count() ? meta.statistics.distinct_count : null);
  }

  /** As stored. For its readers' safety, parquet-java widens zeros and drops a pair with a NaN. */
  private static @Nullable String floatText(ColumnMetaData meta, byte @Nullable [] bound) {
    ByteBuffer bytes =
        ByteBuffer.wrap(bound == null ? new byte[0] : bound).order(ByteOrder.LITTLE_ENDIAN);
    return switch (meta.type) {
      case FLOAT -> bytes.remaining() == Float.BYTES ? Float.toString(bytes.getFloat()) : null;
      case DOUBLE -> bytes.remaining() == Double.BYTES ? Double.toString(bytes.getDouble()) : null;
      default -> null;
    };
  }

  /** Null unless there are a minimum and a maximum that can be believed. */
  private @Nullable Statistics<?> typedStatistics(ColumnMetaData meta) {
    FileSchema.Column column = schema.column(meta.path_in_schema);
    if (column == null || !column.ordered() || !meta.isSetStatistics()) {
      return null;
    }
    try {
      Statistics<?> typed =
          converter.fromParquetStatistics(
              thrift.created_by, meta.statistics, column.descriptor().getPrimitiveType());
      return typed.hasNonNullValue() ? typed : null;
    } catch (RuntimeException wrongWidth) {
      return null;
    }
  }
}
