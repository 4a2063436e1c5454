package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Iceberg's bin-pack planner, fed by our scan: its own {@code plan()} runs on a pool that outlives
 * the job, and holds every live file, healthy or not. All decisions are still the planner's.
 */
final class DataPacker extends BinPackRewriteFilePlanner {
  private final RewriteRules rules;
  private final long targetBytes;

  DataPacker(Table table, RewriteRules rules) {
    super(table);
    this.rules = rules;
    init(rules.dataOptions());
    this.targetBytes =
        Objects.requireNonNullElseGet(rules.targetFileSizeBytes(), this::defaultTargetFileSize);
  }

  long targetBytes() {
    return targetBytes;
  }

  boolean isCandidate(FileScanTask task) {
    return filterFiles(List.of(task)).iterator().hasNext();
  }

  boolean isSmall(FileScanTask task) {
    return outsideDesiredFileSizeRange(task) && task.length() < targetBytes();
  }

  boolean isLarge(FileScanTask task) {
    return outsideDesiredFileSizeRange(task) && task.length() > targetBytes();
  }

  /** How near a candidate takes its partition to a rewrite: at a sum below 1 there is none. */
  double weight(FileScanTask task) {
    return task.deletes().isEmpty()
        ? Math.max(1.0 / rules.minInputFiles(), (double) task.length() / targetBytes)
        : 1;
  }

  /** The groups worth rewriting among one partition's files. */
  Iterable<List<FileScanTask>> groups(List<FileScanTask> partition) {
    return planFileGroups(partition);
  }

  /** Adds a group to a statement's work, with the reasons why its files were chosen. */
  void describe(List<FileScanTask> group, RewriteHistory history, Work work) {
    Set<String> deletes = new HashSet<>();
    for (FileScanTask task : group) {
      Set<Reason> beyondSize = reasonsBeyondSize(task);
      beyondSize.forEach(work::because);
      if (outsideDesiredFileSizeRange(task)) {
        work.because(isSmall(task) ? Reason.SMALL_FILES : Reason.LARGE_FILES);
      }
      work.consume(
          task.file(), task.length(), beyondSize.isEmpty() && history.produced(task.file()));
      task.deletes()
          .forEach(delete -> deletes.add(delete.location() + '@' + delete.contentOffset()));
    }
    work.produce(expectedOutputFiles(inputSize(group)));
    work.apply(deletes.size());
  }

  private Set<Reason> reasonsBeyondSize(FileScanTask task) {
    Set<Reason> reasons = EnumSet.noneOf(Reason.class);
    long deleted =
        task.deletes().stream()
            .filter(ContentFileUtil::isFileScoped)
            .mapToLong(DeleteFile::recordCount)
            .sum();
    if (deleted > 0
        && (double) deleted / task.file().recordCount() >= rules.deleteRatioThreshold()) {
      reasons.add(Reason.DELETE_RATIO);
    }
    if (task.deletes().size() >= rules.deleteFileThreshold()) {
      reasons.add(Reason.DELETE_FILES);
    }
    if (task.file().specId() != table().spec().specId()) {
      reasons.add(Reason.OLD_SPEC);
    }
    return reasons;
  }
}
