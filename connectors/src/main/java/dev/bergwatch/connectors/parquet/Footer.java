package dev.bergwatch.connectors.parquet;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a file's footer says, whether or not it is true.
 *
 * @param range of the footer itself, without its length and the closing magic bytes
 * @param schema every field, depth first
 */
public record Footer(
    long sizeBytes,
    ByteRange range,
    int formatVersion,
    @Nullable String createdBy,
    long numRows,
    Map<String, String> keyValueMetadata,
    List<Field> schema,
    List<RowGroup> rowGroups) {

  public List<Field> columns() {
    return schema.stream().filter(field -> field.physicalType() != null).toList();
  }

  public Stream<Chunk> chunks() {
    return rowGroups.stream().flatMap(group -> group.chunks().stream());
  }

  public long compressedBytes() {
    return rowGroups.stream().mapToLong(RowGroup::compressedBytes).sum();
  }

  public long uncompressedBytes() {
    return rowGroups.stream().mapToLong(RowGroup::uncompressedBytes).sum();
  }

  public List<String> codecs() {
    return chunks().map(Chunk::codec).distinct().sorted().toList();
  }

  /**
   * A column, or a group of them.
   *
   * @param physicalType null for a group
   * @param withheld whether masking hides its statistics and values
   */
  public record Field(
      String path,
      String name,
      int depth,
      @Nullable Integer fieldId,
      String repetition,
      @Nullable String physicalType,
      @Nullable String logicalType,
      int maxDefinitionLevel,
      int maxRepetitionLevel,
      boolean withheld) {}

  /** A horizontal slice of the file, with a chunk for each column. */
  public record RowGroup(int index, long numRows, List<Chunk> chunks) {
    public long compressedBytes() {
      return chunks.stream().mapToLong(chunk -> chunk.range().length()).sum();
    }

    public long uncompressedBytes() {
      return chunks.stream().mapToLong(Chunk::uncompressedBytes).sum();
    }

    public long offset() {
      return chunks.stream().mapToLong(chunk -> chunk.range().offset()).min().orElse(0);
    }
  }
}
