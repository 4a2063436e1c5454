package dev.bergwatch.connectors.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PositionDeletesScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ParallelIterable;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.ScanTaskUtil;

/**
 * Finds position delete files as Iceberg's {@code position_deletes} table does. That table cannot
 * be built where a spec has an unknown transform, and reads manifest lists past our limits.
 */
final class PositionDeletes {
  private PositionDeletes() {}

  /** Those of the head that are in the partitions which a row filter can select. */
  static PartitionMap<List<PositionDeletesScanTask>> byPartition(
      Table table, Expression filter, ExecutorService pool) throws IOException {
    List<Iterable<DeleteFile>> manifests = new ArrayList<>();
    for (ManifestFile manifest : table.currentSnapshot().deleteManifests(table.io())) {
      PartitionSpec spec = specOf(table, manifest.partitionSpecId());
      Expression partitions = Projections.inclusive(spec).project(filter);
      if (ManifestEvaluator.forPartitionFilter(partitions, spec, true).eval(manifest)) {
        manifests.add(
            () ->
                ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())
                    .filterPartitions(partitions)
                    .iterator());
      }
    }
    PartitionMap<List<PositionDeletesScanTask>> tasks = PartitionMap.create(table.specs());
    try (CloseableIterable<DeleteFile> files = new ParallelIterable<>(manifests, pool)) {
      for (DeleteFile file : files) {
        if (file.content() == FileContent.POSITION_DELETES) {
          tasks
              .computeIfAbsent(file.specId(), file.partition(), ArrayList::new)
              .add(new Task(file, specOf(table, file.specId())));
        }
      }
    }
    return tasks;
  }

  private static PartitionSpec specOf(Table table, int id) {
    return requireNonNull(table.specs().get(id));
  }

  private record Task(DeleteFile file, PartitionSpec spec) implements PositionDeletesScanTask {
    @Override
    public long start() {
      return 0;
    }

    @Override
    public long length() {
      return ScanTaskUtil.contentSizeInBytes(file);
    }

    @Override
    public Expression residual() {
      return Expressions.alwaysTrue();
    }
  }
}
