package dev.bergwatch.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValidationTest {
  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void write() throws IOException {
    path = ParquetSamples.write(folder.resolve("a.parquet"));
  }

  static Stream<Arguments> lies() {
    return Stream.of(
        lie("row_count_mismatch", footer -> footer.num_rows++),
        lie("value_count_mismatch", footer -> column(footer, 2).num_values++),
        lie("out_of_bounds", footer -> column(footer, 2).total_compressed_size = 1L << 40),
        lie("chunk_overlap", footer -> column(footer, 0).total_compressed_size += 3),
        lie("page_overruns_chunk", footer -> column(footer, 0).total_compressed_size -= 3),
        lie("schema_mismatch", footer -> footer.row_groups.get(0).columns.remove(1)),
        lie("duplicate_field_id", footer -> footer.schema.get(2).field_id = 1),
        lie("bad_statistics", footer -> column(footer, 0).statistics.null_count = 1),
        lie(
            "bad_statistics",
            footer -> column(footer, 1).statistics.setMin_value(new byte[] {'z'})),
        lie("dictionary_missing", ValidationTest::cutDictionary),
        lie(
            "index_mismatch",
            footer ->
                footer
                    .row_groups
                    .get(0)
                    .columns
                    .get(0)
                    .setOffset_index_offset(
                        footer.row_groups.get(1).columns.get(0).offset_index_offset)),
        lie(
            "index_unreadable",
            footer -> footer.row_groups.get(0).columns.get(0).column_index_length = 3));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("lies")
  void aFooterThatLiesIsFoundOut(String code, Consumer<FileMetaData> edit) throws IOException {
    ParquetSamples.editFooter(path, edit);

    assertThat(codes(path)).contains(code);
  }

  @Test
  void damagedPagesAreFound() throws IOException {
    ParquetSamples.overwrite(path, 100, 0x55);
    assertThat(codes(path)).containsExactly("checksum_mismatch");

    ParquetSamples.overwrite(path, 0, 0, 0, 0, 0, 0, 0);
    assertThat(codes(path)).containsExactly("bad_magic", "page_unreadable");
  }

  @Test
  void aFileWithoutAUsableFooterSaysWhy() throws IOException {
    long size = Files.size(path);
    ParquetSamples.overwrite(path, size - 5, 0x7f);
    assertThat(codes(path)).containsExactly("footer_unreadable");

    ParquetSamples.overwrite(path, size - 1, 'E');
    assertThat(codes(path)).containsExactly("encrypted");

    Files.write(path, Arrays.copyOf(Files.readAllBytes(path), 500));
    assertThat(codes(path)).containsExactly("not_parquet");

    Files.write(path, new byte[0]);
    assertThat(codes(path)).containsExactly("not_parquet");
  }

  @Test
  void everyFileThatTheEnginesWroteIsSound() throws IOException {
    try (Stream<Path> files = Files.walk(SampleTable.file(""))) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
          .hasSizeGreaterThan(100)
          .allSatisfy(file -> assertThat(codes(file)).isEmpty());
    }
  }

  @Test
  void randomDamageGivesFindingsAndNoOtherFailure() throws IOException {
    byte[] intact = Files.readAllBytes(path);
    Random random = new Random(7);
    Set<String> seen = new TreeSet<>();
    for (int round = 0; round < 600; round++) {
      byte[] damaged = intact.clone();
      // Half of the rounds aim at the indexes and the footer.
      int from = random.nextBoolean() ? 0 : intact.length - 2000;
      for (int flips = 1 + random.nextInt(4); flips > 0; flips--) {
        damaged[random.nextInt(from, intact.length)] = (byte) random.nextInt();
      }
      seen.addAll(codes(Files.write(path, damaged)));
    }

    assertThat(seen).contains("footer_unreadable", "checksum_mismatch", "page_unreadable");
  }

  private static List<String> codes(Path path) {
    try (ParquetFile file = ParquetSamples.open(path, Masking.DEFAULT)) {
      return file.validate(file.footer().chunks().toList(), chunk -> {}).stream()
          .map(ParquetFault::code)
          .toList();
    } catch (UnreadableParquetException e) {
      return List.of(e.fault().code());
    }
  }

  private static Arguments lie(String code, Consumer<FileMetaData> edit) {
    return Arguments.of(code, edit);
  }

  private static void cutDictionary(FileMetaData footer) {
    ColumnMetaData region = column(footer, 1);
    region.total_compressed_size -= region.data_page_offset - region.dictionary_page_offset;
    region.unsetDictionary_page_offset();
  }

  private static ColumnMetaData column(FileMetaData footer, int number) {
    return footer.row_groups.get(0).columns.get(number).meta_data;
  }
}
