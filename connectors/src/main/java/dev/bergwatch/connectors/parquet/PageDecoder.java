package dev.bergwatch.connectors.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveStringifier;
import org.jspecify.annotations.Nullable;

/** Decodes a single page with parquet-java's column reader, needing no other but the dictionary. */
final class PageDecoder {
  private final ColumnDescriptor column;
  private final String codec;
  private final PrimitiveStringifier text;

  PageDecoder(ColumnDescriptor column, String codec) {
    this.column = column;
    this.codec = codec;
    this.text = column.getPrimitiveType().stringifier();
  }

  /** Both pages are given whole, from their header on. */
  List<PageValue> decode(byte[] page, byte @Nullable [] dictionary, long limit) throws IOException {
    InputStream in = new ByteArrayInputStream(page);
    PageHeader header = Util.readPageHeader(in);
    if (header.isSetDictionary_page_header()) {
      return entries(dictionaryPage(page).decode(column), limit);
    }
    DataPage data = header.isSetData_page_header() ? v1(header, in) : v2(header, in);
    if (data.getValueCount() == 0) {
      return List.of();
    }
    PageReader pages = new OnePage(data, dictionary == null ? null : dictionaryPage(dictionary));
    ColumnReader reader = new ColumnReaderImpl(column, pages, new PrimitiveConverter() {}, null);
    List<PageValue> values = new ArrayList<>();
    for (int index = 0; index < Math.min(limit, data.getValueCount()); index++) {
      int level = reader.getCurrentDefinitionLevel();
      String value = level == column.getMaxDefinitionLevel() ? current(reader) : null;
      values.add(new PageValue(index, reader.getCurrentRepetitionLevel(), level, value));
      reader.consume();
    }
    return values;
  }

  private DictionaryPage dictionaryPage(byte[] page) throws IOException {
    InputStream in = new ByteArrayInputStream(page);
    PageHeader header = Util.readPageHeader(in);
    int entries = header.dictionary_page_header.num_values;
    if (entries > header.uncompressed_page_size) {
      throw new IOException("more dictionary entries than bytes");
    }
    return new DictionaryPage(
        decompress(in, header.uncompressed_page_size),
        entries,
        encoding(header.dictionary_page_header.encoding));
  }

  private DataPage v1(PageHeader header, InputStream body) throws IOException {
    DataPageHeader data = header.data_page_header;
    return new DataPageV1(
        decompress(body, header.uncompressed_page_size),
        data.num_values,
        header.uncompressed_page_size,
        null,
        encoding(data.repetition_level_encoding),
        encoding(data.definition_level_encoding),
        encoding(data.encoding));
  }

  /** Here the levels come first, and are never compressed. */
  private DataPage v2(PageHeader header, InputStream body) throws IOException {
    DataPageHeaderV2 data = header.data_page_header_v2;
    byte[] repetition = body.readNBytes(data.repetition_levels_byte_length);
    byte[] definition = body.readNBytes(data.definition_levels_byte_length);
    int size = header.uncompressed_page_size - repetition.length - definition.length;
    return DataPageV2.uncompressed(
        data.num_rows,
        data.num_nulls,
        data.num_values,
        BytesInput.from(repetition),
        BytesInput.from(definition),
        encoding(data.encoding),
        data.is_compressed && size > 0
            ? decompress(body, size)
            : BytesInput.from(body.readAllBytes()),
        null);
  }

  private BytesInput decompress(InputStream body, int size) throws IOException {
    if (size > RangeReader.MAX_RANGE_BYTES) {
      throw new IOException("it would take %d bytes".formatted(size));
    }
    CodecFactory codecs = new CodecFactory(new PlainParquetConfiguration(), 0);
    try (InputStream plain =
        codecs
            .getDecompressor(CompressionCodecName.valueOf(codec))
            .decompress(BytesInput.from(body.readAllBytes()), size)
            .toInputStream()) {
      return BytesInput.from(plain.readAllBytes());
    } finally {
      codecs.release();
    }
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding inFile) {
    return Encoding.valueOf(inFile.name());
  }

  private String current(ColumnReader reader) {
    return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> text.stringify(reader.getBoolean());
      case INT32 -> text.stringify(reader.getInteger());
      case INT64 -> text.stringify(reader.getLong());
      case FLOAT -> text.stringify(reader.getFloat());
      case DOUBLE -> text.stringify(reader.getDouble());
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> text.stringify(reader.getBinary());
    };
  }

  private List<PageValue> entries(Dictionary dictionary, long limit) {
    return IntStream.rangeClosed(0, dictionary.getMaxId())
        .limit(limit)
        .mapToObj(id -> new PageValue(id, null, null, entry(dictionary, id)))
        .toList();
  }

  private String entry(Dictionary dictionary, int id) {
    return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> text.stringify(dictionary.decodeToBoolean(id));
      case INT32 -> text.stringify(dictionary.decodeToInt(id));
      case INT64 -> text.stringify(dictionary.decodeToLong(id));
      case FLOAT -> text.stringify(dictionary.decodeToFloat(id));
      case DOUBLE -> text.stringify(dictionary.decodeToDouble(id));
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> text.stringify(dictionary.decodeToBinary(id));
    };
  }

  /** A chunk that seems to hold this page alone. */
  private record OnePage(DataPage page, @Nullable DictionaryPage dictionary) implements PageReader {
    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
      return dictionary;
    }

    @Override
    public long getTotalValueCount() {
      return page.getValueCount();
    }

    @Override
    public DataPage readPage() {
      return page;
    }
  }
}
