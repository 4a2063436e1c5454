package dev.bergwatch.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetFileTest {
  @TempDir Path folder;

  @Test
  void theFooterDescribesRowGroupsChunksAndIndexes() throws IOException {
    Path path = ParquetSamples.write(folder.resolve("a.parquet"));
    try (ParquetFile file = ParquetSamples.open(path, Masking.DEFAULT)) {
      Footer footer = file.footer();

      assertThat(footer.sizeBytes()).isEqualTo(Files.size(path));
      assertThat(footer.rowGroups())
          .extracting(Footer.RowGroup::numRows)
          .containsExactly(200L, 100L);
      assertThat(footer.keyValueMetadata())
          .containsEntry("owner", "sales")
          .containsEntry("api-key", "***");
      assertThat(footer.columns())
          .extracting(Footer.Field::path, Footer.Field::fieldId, Footer.Field::physicalType)
          .containsExactly(
              tuple("id", 1, "INT64"),
              tuple("region", 2, "BYTE_ARRAY"),
              tuple("tags.list.element", 4, "INT32"));
      assertThat(footer.rowGroups().get(1).chunks())
          .extracting(Chunk::hasDictionary, chunk -> chunk.bloomFilter() != null, Chunk::statistics)
          .containsExactly(
              tuple(false, true, new Chunk.Statistics("200", "299", 0L, null)),
              tuple(true, false, new Chunk.Statistics("eu", "us", 33L, null)),
              tuple(false, false, new Chunk.Statistics("2000", "2991", 33L, null)));
    }
  }

  @Test
  void aLogicalTypeThatIsNotKnownOnItsColumnIsIgnoredAndSoIsItsOrder() throws IOException {
    Path path = ParquetSamples.write(folder.resolve("a.parquet"));
    ParquetSamples.editFooter(
        path, footer -> footer.schema.get(1).setLogicalType(LogicalType.UUID(new UUIDType())));
    try (ParquetFile file = ParquetSamples.open(path, Masking.DEFAULT)) {
      Chunk ids = file.footer().rowGroups().get(1).chunks().get(0);

      assertThat(file.footer().columns())
          .extracting(Footer.Field::logicalType)
          .containsExactly("UNRECOGNIZED", "STRING", null);
      assertThat(ids.statistics()).isEqualTo(new Chunk.Statistics(null, null, 0L, null));
      assertThat(file.validate(List.of(ids), chunk -> {})).isEmpty();
    }
  }

  @Test
  void aLogicalTypeFromALaterFormatIsIgnored() throws IOException {
    Path path = ParquetSamples.write(folder.resolve("a.parquet"));
    ParquetSamples.editFooter(path, footer -> footer.schema.get(2).unsetConverted_type());
    // In Thrift's compact form: the field id 2, then a logical type whose member 1 is STRING.
    String bytes = Files.readString(path, StandardCharsets.ISO_8859_1);
    int member = bytes.indexOf("\004\034\034\000\000", bytes.lastIndexOf("\006region\125")) + 2;
    // Member 9 is reserved, and no reader knows it.
    ParquetSamples.overwrite(path, member, 0x9c);

    assertThat(footer(path, Masking.DEFAULT).columns())
        .extracting(Footer.Field::logicalType)
        .containsExactly(null, "UNRECOGNIZED", null);
  }

  @Test
  void openingNeedsNothingBeforeTheFooter() throws IOException {
    Path path = ParquetSamples.write(folder.resolve("a.parquet"));
    Footer intact = footer(path, Masking.DEFAULT);

    ParquetSamples.overwrite(path, 0, new int[(int) intact.range().offset()]);

    assertThat(footer(path, Masking.DEFAULT)).isEqualTo(intact);
  }

  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, UNCOMPRESSED",
    "PARQUET_1_0, SNAPPY",
    "PARQUET_1_0, LZ4_RAW",
    "PARQUET_2_0, GZIP",
    "PARQUET_2_0, ZSTD"
  })
  void aPageDecodesAloneWithItsLevels(WriterVersion version, CompressionCodecName codec)
      throws IOException {
    Path path =
        ParquetSamples.write(
            folder.resolve("a.parquet"),
            writer -> writer.withWriterVersion(version).withCompressionCodec(codec));
    try (ParquetFile file = ParquetSamples.open(path, Masking.DEFAULT)) {
      Chunk region = file.footer().rowGroups().get(0).chunks().get(1);
      Chunk tags = file.footer().rowGroups().get(0).chunks().get(2);

      assertThat(file.values(region, file.pages(region), 0, 9))
          .extracting(PageValue::value)
          .containsExactly("eu", "us");
      assertThat(file.values(region, file.pages(region), 2, 3))
          .extracting(PageValue::value)
          .containsExactly("us", null, "eu");
      assertThat(file.values(tags, file.pages(tags), 1, 4))
          .containsExactly(
              new PageValue(0, 0, 2, "500"),
              new PageValue(1, 1, 2, "501"),
              new PageValue(2, 0, 1, null),
              new PageValue(3, 0, 2, "520"));
      assertThat(file.values(region, file.pages(region), 4, Long.MAX_VALUE)).hasSize(50);
      assertThat(file.validate(file.footer().chunks().toList(), chunk -> {})).isEmpty();
    }
  }

  @Test
  void pagesAreTheSameWithAndWithoutAnOffsetIndex() throws IOException {
    Path path = ParquetSamples.write(folder.resolve("a.parquet"));
    List<Page> indexed = regionPages(path);
    ParquetSamples.editFooter(
        path, footer -> footer.row_groups.get(0).columns.get(1).unsetOffset_index_offset());
    List<Page> walked = regionPages(path);

    assertThat(indexed).extracting(Page::firstRow).containsExactly(null, 0L, 50L, 100L, 150L);
    assertThat(walked).extracting(Page::firstRow).containsOnlyNulls();
    assertThat(walked).usingRecursiveComparison().ignoringFields("firstRow").isEqualTo(indexed);
  }

  @Test
  void aMaskedColumnGivesNeitherStatisticsNorValues() throws IOException {
    Path path = ParquetSamples.write(folder.resolve("a.parquet"));
    Masking masking =
        new Masking(true, List.of(), null, Glob.all(List.of("tags.element")), false, false);
    try (ParquetFile file = ParquetSamples.open(path, masking)) {
      List<Chunk> chunks = file.footer().rowGroups().get(0).chunks();
      Chunk tags = chunks.get(2);

      assertThat(chunks)
          .extracting(chunk -> chunk.statistics().min())
          .containsExactly("0", "eu", "***");
      assertThatThrownBy(() -> file.values(tags, file.pages(tags), 0, 1))
          .hasMessageContaining("withheld");
    }
  }

  private static Footer footer(Path path, Masking masking) {
    try (ParquetFile file = ParquetSamples.open(path, masking)) {
      return file.footer();
    }
  }

  private static List<Page> regionPages(Path path) {
    try (ParquetFile file = ParquetSamples.open(path, Masking.DEFAULT)) {
      return file.pages(file.footer().rowGroups().get(0).chunks().get(1));
    }
  }
}
