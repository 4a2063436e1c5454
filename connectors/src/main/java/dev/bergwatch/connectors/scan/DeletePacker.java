package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PositionDeletesScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.actions.BinPackRewritePositionDeletePlanner;
import org.apache.iceberg.util.ContentFileUtil;

/** Iceberg's planner for position delete files, fed by our scan as {@link DataPacker} is. */
final class DeletePacker extends BinPackRewritePositionDeletePlanner {
  private final boolean writesPerFile;
  private final boolean all;

  DeletePacker(Table table, RewriteRules rules, boolean writesVectors, boolean all) {
    super(table);
    init(rules.deleteOptions(all));
    this.all = all;
    // Unless the table says otherwise, Spark writes one delete file for each data file.
    this.writesPerFile =
        writesVectors
            || !"partition"
                .equalsIgnoreCase(table.properties().get(TableProperties.DELETE_GRANULARITY));
  }

  Iterable<List<PositionDeletesScanTask>> groups(List<PositionDeletesScanTask> partition) {
    return planFileGroups(partition);
  }

  /**
   * Adds a group to a statement's work.
   *
   * @param inForce the delete files that apply to a live data file; a rewrite drops the others
   */
  void describe(
      List<PositionDeletesScanTask> group, Set<String> inForce, RewriteHistory history, Work work) {
    Set<String> targets = new HashSet<>();
    long liveBytes = 0;
    for (PositionDeletesScanTask task : group) {
      DeleteFile file = task.file();
      work.consume(file, task.length(), history.produced(file));
      work.because(all ? Reason.DANGLING_DELETES : sizeOf(task));
      if (inForce.contains(file.location())) {
        liveBytes += task.length();
        // How many data files a partition-wide delete file touches is not in the metadata.
        targets.add(Objects.toString(ContentFileUtil.referencedDataFile(file), ""));
      }
    }
    work.produce(
        writesPerFile || targets.isEmpty() ? targets.size() : expectedOutputFiles(liveBytes));
  }

  private Reason sizeOf(PositionDeletesScanTask task) {
    return task.length() < defaultTargetFileSize() ? Reason.SMALL_FILES : Reason.LARGE_FILES;
  }
}
