package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.analysis.maintenance.SmallFileCause.Cure;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.policy.Masking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The histories are written out, since real commits cannot be minutes apart. */
class SmallFileWritersTest {
  private static final long MIB = 1 << 20;

  private final ObjectNode metadata =
      (ObjectNode)
          EventJson.tree(
              TableMetadataParser.toJson(
                  TableMetadata.newTableMetadata(
                      TestTable.SCHEMA, TestTable.BY_REGION, "t", Map.of("format-version", "1"))));
  private final ArrayNode snapshots = metadata.putArray("snapshots");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          flink         |       | 16 | 2  | 4  | write.distribution-mode=hash execution.checkpointing.interval=16min
          flink         | hash  | 2  | 2  | 1  | execution.checkpointing.interval=null
          flink         | hash  | 8  | 1  | 64 | write-parallelism=null
          kafka-connect |       | 4  | 1  | 32 | tasks.max=null iceberg.control.commit.interval-ms=240000
          spark         | none  | 64 | 1  | 16 | write.distribution-mode=hash
          spark         |       | 64 | 1  | 16 | write.spark.advisory-partition-size-bytes=null
          trino         |       | 90 | 90 | 8  | null=null
          """)
  void theCureFitsTheWriterAndHowItCommits(
      String engine, String mode, int files, int partitions, int mebibytes, String cures) {
    if (mode != null) {
      metadata.withObjectProperty("properties").put("write.distribution-mode", mode);
    }
    for (int i = 0; i < 5; i++) {
      commit("append", files, partitions, mebibytes * MIB, Map.of("engine-name", engine));
    }

    assertThat(causes().get(0).cures())
        .map(cure -> cure.property() + "=" + cure.value())
        .containsExactly(cures.split(" "));
  }

  @Test
  void writersAreToldApartAndRewritesAndFullFilesAreNoCause() {
    for (int i = 0; i < 4; i++) {
      commit("append", 6, 6, MIB, Map.of("flink.job-id", "f1"));
      commit(
          "overwrite",
          2,
          2,
          MIB,
          Map.of("spark.app.id", "run" + i, "app-name", "hourly_2026-03-01T0" + i));
      commit("replace", 50, 1, MIB, Map.of("trino_query_id", "q"));
      commit("append", 50, 1, 512 * MIB, Map.of());
    }
    commit("append", 1, 1, MIB, Map.of("engine-name", "rare"));

    assertThat(causes())
        .map(SmallFileCause::words)
        .containsExactly(
            "flink (job f1) added 24 files of about 1.0 MiB in 4 commits, one every 4m: 73% of the small files in the retained history.",
            "spark (job hourly) added 8 files of about 1.0 MiB in 4 commits, one every 4m: 24% of the small files in the retained history.");
  }

  @Test
  void aTableCanAskForSmallFilesItself() {
    metadata.withObjectProperty("properties").put("write.target-file-size-bytes", "" + 8 * MIB);
    commit("append", 100, 1, 8 * MIB, Map.of());

    assertThat(causes().get(0).commitIntervalMs()).isNull();
    assertThat(causes().get(0).cures())
        .extracting(Cure::property, Cure::value)
        .containsExactly(tuple("write.target-file-size-bytes", "" + 512 * MIB));
  }

  @Test
  void summariesWithoutFiguresNameNobody() {
    commit("append", 5, 1, MIB, Map.of("added-files-size", "unknown"));

    assertThat(causes()).isEmpty();
  }

  /** A minute after the last. */
  private void commit(
      String operation, int files, int partitions, long fileBytes, Map<String, String> more) {
    int id = snapshots.size() + 1;
    Map<String, String> summary = new HashMap<>();
    summary.put("operation", operation);
    summary.put("added-data-files", "" + files);
    summary.put("added-files-size", "" + files * fileBytes);
    summary.put("changed-partition-count", "" + partitions);
    summary.putAll(more);
    ObjectNode snapshot = snapshots.addObject().put("snapshot-id", id).put("manifest-list", "list");
    snapshot.put("timestamp-ms", id * 60_000L).put("parent-snapshot-id", id - 1);
    summary.forEach(snapshot.putObject("summary")::put);
    metadata.put("current-snapshot-id", id).remove("refs");
  }

  private List<SmallFileCause> causes() {
    return SmallFileWriters.of(TableMetadataParser.fromJson(metadata), 512 * MIB, Masking.DEFAULT);
  }
}
