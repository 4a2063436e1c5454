package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.Clients.assertThatFailureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableFolderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.bergwatch.connectors.testing.SampleTable#all")
  void findsTheHeadOfEverySampleTable(SampleTable sample) {
    TableHead head = TableFolder.open(sample.folder().toString());
    assertThat(head.version().ref().fileName()).isEqualTo(sample.head().getFileName().toString());
    assertThat(head.name().key()).isEqualTo("local." + sample.name());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3",
        "1",
        "",
        "3\r\n",
        "\ufeff3",
        " v3 ",
        "\"3\"",
        "v3.metadata.json",
        "1700000000",
        "\0\0"
      })
  void aStaleEmptyOrOddHintStillGivesTheHead(String hint) throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable orders = lake.create("sales.orders");
      orders.set("a", "1");
      orders.set("a", "2");
      Files.writeString(orders.folder().resolve("metadata/version-hint.text"), hint);
      Files.writeString(
          orders.folder().resolve("metadata/" + UUID.randomUUID() + ".metadata.json"),
          "{ uncommitted");
      assertThat(headOf(orders.folder())).isEqualTo("v3.metadata.json");
    }
  }

  @Test
  void anUncommittedSiblingIsNamedUnlessAHintSettlesIt() throws IOException {
    SampleTable sample = SampleTable.named("props");
    Path metadata = sample.copyTo(folder).resolve("metadata");
    String head = sample.head().getFileName().toString();
    String sibling = head.substring(0, 6) + "lost-the-race.metadata.json";
    Files.copy(sample.head(), metadata.resolve(sibling));

    assertThatFailureOf(() -> headOf(metadata))
        .contains(head, sibling, "Give the metadata file itself");
    Files.writeString(metadata.resolve("version-hint.text"), head.replace(".metadata.json", ""));
    assertThat(headOf(metadata)).isEqualTo(head);
  }

  @Test
  void aNewTableInAnOldOnesFolderIsNotMistakenForIt() {
    try (Lake lake = Lake.jdbc(folder)) {
      TestTable old = lake.create("sales.orders");
      old.set("a", "1");
      String oldHead = old.metadataFile();
      lake.drop("sales.orders");
      MetadataEdits.edit(
          oldHead,
          root -> root.put("last-updated-ms", root.get("last-updated-ms").asLong() - 1000));
      TestTable again = lake.create("sales.orders");
      assertThatFailureOf(() -> headOf(old.folder()))
          .contains(Locations.fileName(oldHead), Locations.fileName(again.metadataFile()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1.gz.metadata.json", "v1.metadata.json.gz", "v1.metadata.json"})
  void gzipIsKnownByItsBytes(String name) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      Files.copy(SampleTable.named("orders").head(), out);
    }
    assertThat(TableFolder.open(folder.toString()).metadata().snapshots()).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"zstd,zstd", "xz,xz", "bz2,bzip2", "lz4,lz4-framed", "deflate,deflate", "gzip,gz"})
  void aTableInAnotherCodecIsReadAndFollowed(String ending, String codec) throws IOException {
    try (Lake lake = Lake.hadoop(folder);
        CatalogClient client = Clients.open(lake.properties())) {
      TestTable orders = lake.create("sales.orders");
      Path metadata = orders.folder().resolve("metadata");
      byte[] first = Files.readAllBytes(metadata.resolve("v1.metadata.json"));
      Files.delete(metadata.resolve("version-hint.text"));
      String token = null;
      for (int version = 2; version <= 3; version++) {
        String name = "v" + version + "." + ending + ".metadata.json";
        try (OutputStream out =
            new CompressorStreamFactory()
                .createCompressorOutputStream(
                    codec, Files.newOutputStream(metadata.resolve(name)))) {
          out.write(first);
        }
        Poll.Found found = Clients.found(client.poll(Clients.ORDERS, token));
        token = found.token();

        assertThat(found.head().uuid()).isEqualTo(orders.uuid());
        assertThat(found.head().version().ref().fileName()).isEqualTo(name);
        assertThat(client.poll(Clients.ORDERS, token)).isInstanceOf(Poll.Unchanged.class);
        assertThat(headOf(metadata)).isEqualTo(name);
      }
    }
  }

  @Test
  void takesPathsAndUrisWithSpaces() {
    Path copy = SampleTable.named("props").copyTo(folder.resolve("my tables + é"));
    assertThat(List.of(copy + "/", copy + "/metadata", "file:" + copy, copy.toUri().toString()))
        .allSatisfy(
            given -> assertThat(TableFolder.open(given).name().key()).isEqualTo("local.props"));
  }

  @Test
  void findsTheHeadOfAFolderOnS3WithTheEnvironmentsCredentials() {
    S3Server s3 = S3Server.shared();
    Map<String, String> environment =
        Map.of(
            "aws.endpointUrlS3",
            s3.properties().get("s3.endpoint"),
            "aws.region",
            "us-east-1",
            "aws.accessKeyId",
            s3.properties().get("s3.access-key-id"),
            "aws.secretAccessKey",
            "any");
    environment.forEach(System::setProperty);
    try (Lake lake = Lake.jdbc(folder, s3)) {
      TestTable orders = lake.create("sales.orders");
      orders.set("a", "1");
      assertThat(TableFolder.open(orders.table().location() + "/").version().ref().location())
          .isEqualTo(orders.metadataFile());
    } finally {
      environment.keySet().forEach(System::clearProperty);
    }
  }

  @Test
  void saysWhatIsWrongWithAPlaceThatHoldsNoTable() {
    assertThatFailureOf(() -> headOf(folder)).contains("no Iceberg metadata in " + folder);
    assertThatFailureOf(() -> headOf(folder.resolve("absent")))
        .contains("absent does not exist", "--config");
  }

  private static String headOf(Path table) {
    return TableFolder.open(table.toString()).version().ref().fileName();
  }
}
