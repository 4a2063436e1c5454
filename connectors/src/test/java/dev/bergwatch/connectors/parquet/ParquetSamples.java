package dev.bergwatch.connectors.parquet;

import dev.bergwatch.model.policy.Masking;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes real Parquet files, and damages them. */
public final class ParquetSamples {
  public static final int ROWS = 300;

  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message sample {
            required int64 id = 1;
            optional binary region (STRING) = 2;
            optional group tags (LIST) = 3 { repeated group list { required int32 element = 4; } }
          }""");

  private ParquetSamples() {}

  public static Path write(Path file) throws IOException {
    return write(file, writer -> writer);
  }

  /**
   * Two row groups, of 200 and 100 rows, in pages of 50. Row n has the id n, the region null, "eu"
   * or "us" in turn, and n % 3 tags. Only the region has a dictionary, only the id a bloom filter.
   */
  public static Path write(Path file, UnaryOperator<ExampleParquetWriter.Builder> options)
      throws IOException {
    ExampleParquetWriter.Builder builder =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(SCHEMA)
            .withRowGroupRowCountLimit(200)
            .withPageRowCountLimit(50)
            .withMinRowCountForPageSizeCheck(1)
            .withDictionaryEncoding(false)
            .withDictionaryEncoding("region", true)
            .withBloomFilterNDV("id", ROWS)
            .withExtraMetaData(Map.of("owner", "sales", "api-key", "hunter2"));
    try (ParquetWriter<Group> writer = options.apply(builder).build()) {
      for (int row = 0; row < ROWS; row++) {
        Group record = new SimpleGroup(SCHEMA).append("id", (long) row);
        if (row % 3 > 0) {
          record.append("region", row % 3 == 1 ? "eu" : "us");
        }
        Group tags = record.addGroup("tags");
        for (int tag = 0; tag < row % 3; tag++) {
          tags.addGroup("list").append("element", 10 * row + tag);
        }
        writer.write(record);
      }
    }
    return file;
  }

  public static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(out.size() - start).array());
    out.write(bytes, bytes.length - 4, 4);
    Files.write(file, out.toByteArray());
  }

  public static void overwrite(Path file, long offset, int... values) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    for (int i = 0; i < values.length; i++) {
      bytes[(int) offset + i] = (byte) values[i];
    }
    Files.write(file, bytes);
  }

  static ParquetFile open(Path file, Masking masking) {
    return ParquetFile.open(org.apache.iceberg.Files.localInput(file.toFile()), masking);
  }
}
