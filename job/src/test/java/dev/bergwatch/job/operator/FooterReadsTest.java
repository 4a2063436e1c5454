package dev.bergwatch.job.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.analysis.alerts.FeedGuard;
import dev.bergwatch.analysis.footers.FileInspector;
import dev.bergwatch.analysis.footers.FooterSettings;
import dev.bergwatch.analysis.footers.Outcome;
import dev.bergwatch.analysis.footers.ParquetTable;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.FileInspection;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterReadsTest {
  private final S3Server s3 = S3Server.shared();

  @TempDir Path folder;
  private Lake lake;
  private ParquetTable files;

  @BeforeEach
  void create() throws IOException {
    lake = Lake.jdbc(folder, s3);
    files = ParquetTable.create(lake, "db.t", folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void aSoundFileIsDescribedUnderAStableId() {
    files.appendSound();
    Event added = files.addedFiles().get(0);
    try (FooterReads reads = reads("")) {
      Event event = EventSchemas.check(reads.offer(added).join().get(0));
      FileInspection found = event.decode().data(FileInspection.class);

      assertThat(found.findings()).isEmpty();
      assertThat(found.rowGroups())
          .extracting(FileInspection.RowGroup::numRows)
          .containsExactly(200L, 100L);
      assertThat(found.codecs()).containsExactly("UNCOMPRESSED");
      assertThat(found.indexes()).isEqualTo(new FileInspection.Indexes(6, 2, 6, 6, 2));
      assertThat(reads.offer(added).join().get(0).id())
          .isEqualTo(event.id())
          .isNotEqualTo(added.id());
    }
  }

  @Test
  void aTableWhoseNameHoldsADotIsFound() {
    Table dotted = lake.catalog().createTable(TableIdentifier.of("db", "t.v2"), TestTable.SCHEMA);
    TestTable table = new TestTable(lake.catalog(), TableIdentifier.of("db", "t.v2"), dotted);
    files = new ParquetTable(lake, table, files.content());
    files.appendSound();
    // Another table has the name that the dots alone would suggest.
    lake.create("db.t.v2");

    try (FooterReads reads = reads("")) {
      assertThat(reads.offer(files.addedFiles().get(0)).join())
          .singleElement()
          .satisfies(
              event ->
                  assertThat(event.decode().data(FileInspection.class).numRows()).isEqualTo(300));
    }
  }

  @Test
  void aFileThatIsMissingOrContradictsItsManifestHasFindings() {
    byte[] content = files.content();
    files.append(content, 299, content.length);
    files.append(content, 300, 1);
    files.append(Arrays.copyOf(content, 100), 300, content.length);
    files.table().append(1);
    try (FooterReads reads = reads("")) {
      assertThat(files.addedFiles())
          .map(added -> EventSchemas.check(reads.offer(added).join().get(0)))
          .flatMap(event -> event.decode().data(FileInspection.class).findings())
          .extracting(FileInspection.Finding::code)
          .containsExactly("record_count_mismatch", "size_mismatch", "not_parquet", "file_missing");
    }
  }

  @Test
  void expiryDenialAndEncryptionAreCountedButAreNoFindings() {
    DataFile expired = files.appendSound();
    DataFile denied = files.appendSound();
    files.append("PARE........PARE".getBytes(StandardCharsets.US_ASCII), 1, 16);
    List<Event> added = files.addedFiles();
    files.table().delete(List.of(expired));
    files.table().append(1);
    files.table().expireSnapshots();
    try (FooterReads reads = reads("");
        Traffic.Fault fault = s3.traffic().fail(Locations.fileName(denied.location()), 403)) {
      assertThat(added).flatMap(event -> reads.offer(event).join()).isEmpty();

      assertThat(fault.hits()).isPositive();
      assertThat(List.of(Outcome.EXPIRED, Outcome.FAILED, Outcome.OPAQUE))
          .allSatisfy(outcome -> assertThat(reads.counter(outcome).getCount()).isOne());
    }
  }

  @Test
  void whileTheStorageHangsFurtherFilesAreSkippedAtOnce() {
    DataFile file = files.appendSound();
    Event added = files.addedFiles().get(0);
    try (FooterReads reads = reads("concurrency: 2\nqueue: 1")) {
      List<CompletableFuture<List<Event>>> offers;
      try (Traffic.Fault hang = s3.traffic().hang(Locations.fileName(file.location()))) {
        offers = Stream.generate(() -> reads.offer(added)).limit(10).toList();
        await().until(() -> hang.hits() == 2);

        assertThat(offers.subList(0, 3)).noneMatch(CompletableFuture::isDone);
        assertThat(offers.subList(3, 10)).allMatch(CompletableFuture::isDone);
        assertThat(reads.counter(Outcome.BUSY).getCount()).isEqualTo(7);
      }
      assertThat(offers).flatMap(CompletableFuture::join).hasSize(3);
      assertThat(reads.offer(added).join()).hasSize(1);
    }
  }

  @Test
  void aReadThatTakesTooLongGivesUpItsPlace() {
    DataFile file = files.appendSound();
    Event added = files.addedFiles().get(0);
    try (FooterReads reads = reads("concurrency: 1\nqueue: 0\ntimeout: 50ms");
        Traffic.Fault unused = s3.traffic().hang(Locations.fileName(file.location()))) {
      assertThat(reads.offer(added).join()).isEmpty();
      assertThat(reads.offer(added).join()).isEmpty();

      assertThat(reads.counter(Outcome.TIMED_OUT).getCount()).isEqualTo(2);
    }
  }

  private FooterReads reads(String yaml) {
    FooterSettings settings =
        Config.parse("footers:\n" + ("tables: ['*']\n" + yaml).indent(2)).footers();
    return new FooterReads(
        settings,
        new FileInspector(List.of(files.catalog()), Masking.DEFAULT),
        new FeedGuard("footers", Config.parse("").alerts(), () -> {}));
  }
}
