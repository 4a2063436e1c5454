package dev.bergwatch.connectors.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
  private static final byte[] CONTENT = "content".getBytes(StandardCharsets.UTF_8);

  @TempDir Path folder;
  private final S3Server s3 = S3Server.shared();
  private final String path = s3.newLocation() + "/file";
  private final FileIO io = open(s3.properties());
  private final Storage storage = Storage.over(() -> io);

  @AfterEach
  void close() {
    io.close();
  }

  @Test
  void onlyAbsenceIsALoss() {
    assertThatThrownBy(() -> read(storage, path)).isInstanceOf(LostFileException.class);
    assertThatThrownBy(() -> read(storage, folder + "/absent"))
        .isInstanceOf(LostFileException.class);
    assertThatThrownBy(() -> read(storage, "s3://mistyped-bucket/file"))
        .isNotInstanceOf(LostFileException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404, 500})
  void aRefusalIsNoLossAndNorIsAProxysBare404(int status) throws IOException {
    write();
    try (Traffic.Fault fault = s3.traffic().fail("GET", status)) {
      assertThatThrownBy(() -> read(storage, path))
          .isNotInstanceOf(LostFileException.class)
          .hasMessageContaining("" + status);
    }
    assertThat(read(storage, path)).isEqualTo(CONTENT);
  }

  @Test
  void anEmptyObjectIsEmptyAndNotAFailureToRetry() throws IOException {
    try (FileIO writer = open(s3.writerProperties())) {
      writer.newOutputFile(path).createOrOverwrite().close();
    }
    assertThat(read(storage, path)).isEmpty();
  }

  @Test
  void aPrefetchedFileIsFetchedOnceAndAFailedPrefetchIsForgotten() throws IOException {
    assertThat(storage.prefetch(path)).failsWithin(Duration.ofMinutes(1));
    write();
    assertThat(read(storage, path)).isEqualTo(CONTENT);

    s3.traffic().reset();
    storage.prefetch(path).join();
    assertThat(read(storage, path)).isEqualTo(CONTENT);
    assertThat(s3.traffic().count("")).isEqualTo(1);
  }

  @Test
  void aCopyFindsItsFilesLocallyWhateverTheyRecord() throws IOException {
    Path metadata = Files.createDirectories(folder.resolve("t/metadata"));
    Files.write(metadata.resolve("m.avro"), CONTENT);
    Files.write(
        Files.createDirectories(folder.resolve("t/data/p=1")).resolve("d.parquet"), CONTENT);
    Files.write(folder.resolve("outside"), CONTENT);
    Storage copy = Storage.ofCopy(metadata, "s3://lake/t/");

    assertThat(read(copy, "hdfs://elsewhere/m.avro")).isEqualTo(CONTENT);
    assertThat(read(copy, "s3://lake/t/data/p=1/d.parquet")).isEqualTo(CONTENT);
    assertThatThrownBy(() -> read(copy, "s3://lake/t/../outside"))
        .isInstanceOf(LostFileException.class);
  }

  @Test
  void plannersGetAFileIoThatCannotWrite() {
    assertThatThrownBy(() -> storage.io().newOutputFile(path)).hasMessageContaining("never writes");
    assertThatThrownBy(() -> storage.io().deleteFile(path)).hasMessageContaining("never deletes");
  }

  private void write() throws IOException {
    try (FileIO writer = open(s3.writerProperties());
        OutputStream out = writer.newOutputFile(path).createOrOverwrite()) {
      out.write(CONTENT);
    }
  }

  private static FileIO open(Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(given);
    properties.putAll(
        Map.of(
            "s3.retry.num-retries", "1", "s3.retry.min-wait-ms", "1", "s3.retry.max-wait-ms", "2"));
    return CatalogUtil.loadFileIO(properties.get("io-impl"), properties, null);
  }

  private static byte[] read(Storage storage, String path) throws IOException {
    try (InputStream in = storage.open(path)) {
      return in.readAllBytes();
    }
  }
}
