package dev.bergwatch.connectors.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePathsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /db/t          | /db/t/metadata/m.avro        | s3://lake/db/t/metadata/m.avro
          db/t/          | db/t/metadata/m.avro         | s3://lake/db/t/metadata/m.avro
          lake/db/t      | lake/db/t/data/d.parquet     | s3://lake/db/t/data/d.parquet
          /mounted/x     | /mounted/x/metadata/m.avro   | s3://lake/db/t/metadata/m.avro
          file:/old/x    | file:/old/x/metadata/m.avro  | s3://lake/db/t/metadata/m.avro
          s3://lake/db/t | metadata/m.avro              | s3://lake/db/t/metadata/m.avro
          s3://lake/db/t | /metadata/m.avro             | s3://lake/db/t/metadata/m.avro
          s3://lake/db/t | ./data/d.parquet             | s3://lake/db/t/data/d.parquet
          /db/t          | /db/other/m.avro             | s3://lake/db/other/m.avro
          s3://lake/db/t | s3:///db/t/metadata/m.avro   | s3://lake/db/t/metadata/m.avro
          s3://lake/db/t | s3://other/t/metadata/m.avro | s3://other/t/metadata/m.avro
          """)
  void aPathIsCompletedFromWhereTheMetadataWasFound(String location, String path, String expected) {
    assertThat(new TablePaths("s3://lake/db/t/metadata/v1.metadata.json", location).resolve(path))
        .isEqualTo(expected);
  }

  @Test
  void aLocalPathStandsUnlessTheFileIsWithTheMetadataInstead() throws IOException {
    Path metadata = Files.createDirectories(folder.resolve("t/metadata"));
    Path beside = Files.createFile(metadata.resolve("m.avro"));
    Path elsewhere = Files.createFile(folder.resolve("m.avro"));
    TablePaths paths = new TablePaths(metadata + "/v1.metadata.json", "/moved/x");

    assertThat(paths.resolve("/moved/x/metadata/m.avro")).isEqualTo(beside.toString());
    assertThat(paths.resolve(elsewhere.toString())).isEqualTo(elsewhere.toString());
    assertThat(paths.resolve("/moved/x/metadata/gone.avro"))
        .isEqualTo("/moved/x/metadata/gone.avro");
  }

  @Test
  void aCopyClaimsNothingAboutAPlaceWhereItDidNotLook() throws IOException {
    Storage copy =
        Storage.ofCopy(Files.createDirectories(folder.resolve("t/metadata")), "s3://lake/t");
    Path outside = Files.writeString(folder.resolve("m.avro"), "here");

    assertThat(copy.inputFile(outside.toString()).getLength()).isEqualTo(4);
    assertThatThrownBy(() -> copy.open("s3://other/m.avro"))
        .hasMessage("s3://other/m.avro does not exist in this copy of the table");
  }
}
