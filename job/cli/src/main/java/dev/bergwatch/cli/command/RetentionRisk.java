package dev.bergwatch.cli.command;

import static org.apache.iceberg.TableProperties.MAX_SNAPSHOT_AGE_MS;
import static org.apache.iceberg.TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT;
import static org.apache.iceberg.TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED;
import static org.apache.iceberg.TableProperties.METADATA_PREVIOUS_VERSIONS_MAX;
import static org.apache.iceberg.TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.model.digest.VersionRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadata.MetadataLogEntry;

/** Whether a table forgets its history sooner than the job might be back to read it. */
final class RetentionRisk {
  private RetentionRisk() {}

  /** The ways in which an outage of that length would cost events, each with its fix. */
  static List<String> of(TableHead head, Duration outage, FileDetail files) {
    TableMetadata table = head.metadata();
    List<String> risks = new ArrayList<>();
    long kept =
        Math.max(
            1,
            number(table, METADATA_PREVIOUS_VERSIONS_MAX, METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT));
    List<MetadataLogEntry> log = table.previousFiles();
    if (!log.isEmpty()) {
      double msPerCommit =
          Math.max(0, table.lastUpdatedMillis() - log.get(0).timestampMillis())
              / (double) log.size();
      Duration reach = Duration.ofMillis((long) (msPerCommit * kept));
      if (reach.compareTo(outage) < 0 && deletesOldVersions(head, kept)) {
        risks.add(
            "keeps %s, about %s of commits at its recent rate: a longer outage gives a gap. Raise %s."
                .formatted(
                    Text.count(kept, "old metadata file"),
                    Text.duration(reach),
                    METADATA_PREVIOUS_VERSIONS_MAX));
      }
    }
    SnapshotRef main = table.ref(SnapshotRef.MAIN_BRANCH);
    Long ofMain = main == null ? null : main.maxSnapshotAgeMs();
    long ofTable = Math.max(0, number(table, MAX_SNAPSHOT_AGE_MS, MAX_SNAPSHOT_AGE_MS_DEFAULT));
    Duration age = Duration.ofMillis(ofMain == null ? ofTable : ofMain);
    String setting = ofMain == null ? MAX_SNAPSHOT_AGE_MS : "the snapshot retention of main";
    if (files != FileDetail.NONE && age.compareTo(outage) < 0) {
      risks.add(
          "lets snapshots expire after %s: a longer outage loses their file events. Raise %s."
              .formatted(Text.duration(age), setting));
    }
    return risks;
  }

  /**
   * Lakekeeper deletes them unless the property forbids it. That shows once the log is full: the
   * file before its oldest entry is gone.
   */
  private static boolean deletesOldVersions(TableHead head, long kept) {
    String stated = head.metadata().properties().get(METADATA_DELETE_AFTER_COMMIT_ENABLED);
    if (stated != null) {
      return Boolean.parseBoolean(stated);
    }
    List<VersionRef> log = head.version().log();
    if (log.size() < kept) {
      return false;
    }
    try {
      List<VersionRef> older = head.read(log.get(0)).log();
      return !older.isEmpty()
          && !head.storage().inputFile(older.get(older.size() - 1).location()).exists();
    } catch (LostFileException e) {
      return e.isMissing();
    }
  }

  private static long number(TableMetadata table, String key, long otherwise) {
    String text = table.property(key, "").strip();
    return text.matches("-?\\d{1,18}") ? Long.parseLong(text) : otherwise;
  }
}
