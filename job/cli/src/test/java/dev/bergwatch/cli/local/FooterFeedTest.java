package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.analysis.footers.ParquetTable;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInspection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterFeedTest {
  @Test
  void aHangingReadHoldsUpNeitherEventsNorAStopAndIsResumed(@TempDir Path folder)
      throws IOException {
    S3Server s3 = S3Server.shared();
    try (Lake lake = Lake.jdbc(folder, s3)) {
      ParquetTable chosen = ParquetTable.create(lake, "db.chosen", folder);
      DataFile sound = chosen.appendSound();
      DataFile missing = chosen.table().append(1).get(0);
      lake.create("db.other").append(1);
      String yaml =
          lake.yaml()
              + "watch: {start: earliest, poll-interval: 100ms}\nfooters: {tables: lake.db.chosen}\n";

      try (Traffic.Fault hang = s3.traffic().hang(Locations.fileName(sound.location()));
          RunningJob job = RunningJob.start(folder, yaml)) {
        await().until(() -> hang.hits() > 0);
        chosen.table().set("owner", "sales");

        job.awaitPrinted(EventType.PROPERTY_CHANGED, 1);
        assertThat(job.awaitPrinted(EventType.ALERT_RAISED, 1).toString())
            .contains(missing.location());
        assertThat(inspected(job)).containsExactly(missing.location());
        job.stop();
      }

      try (RunningJob job = RunningJob.once(folder, yaml)) {
        assertThat(inspected(job)).containsExactly(sound.location());
      }
    }
  }

  private static List<String> inspected(RunningJob job) {
    return job.printed().stream()
        .filter(event -> event.type() == EventType.FILE_INSPECTED)
        .map(event -> event.data(FileInspection.class).path())
        .toList();
  }
}
