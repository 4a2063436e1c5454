package dev.bergwatch.connectors.scan;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.scan.TableProfile.Data;
import dev.bergwatch.connectors.scan.TableProfile.Deletes;
import dev.bergwatch.connectors.scan.TableProfile.Manifests;
import dev.bergwatch.connectors.scan.TableProfile.Partition;
import dev.bergwatch.connectors.scan.TableProfile.SizeClass;
import dev.bergwatch.connectors.scan.TableProfile.Snapshots;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.Pair;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.ScanTaskUtil;
import org.jspecify.annotations.Nullable;

/**
 * Counts a table's live files into a {@link TableProfile}. It holds a few counters per partition.
 */
public final class Profiler {
  private static final int WORST_PARTITIONS = 10;

  /** Each size class starts at this share of the target; 0.75 and 1.8 are the planner's limits. */
  private static final double[] CLASS_STARTS = {
    0, 1.0 / 512, 1.0 / 64, 1.0 / 16, 0.25, 0.5, 0.75, 1.8
  };

  private final Table table;
  private final DataPacker packer;
  private final PartitionMap<Counts> partitions;
  private final Counts all = new Counts();
  private final long[] classStarts;
  private final List<Counts> classes =
      Stream.generate(Counts::new).limit(CLASS_STARTS.length).toList();
  private long records;
  private long largeFiles;

  private static final class Counts {
    long files;
    long bytes;
    long smallFiles;
    long deleteFiles;

    long trouble() {
      // One small file is the least that a partition can have.
      return Math.max(0, smallFiles - 1) + deleteFiles;
    }
  }

  private Profiler(Table table, RewriteRules rules) {
    this.table = table;
    this.packer = new DataPacker(table, rules);
    this.partitions = PartitionMap.create(table.specs());
    this.classStarts =
        Arrays.stream(CLASS_STARTS)
            .mapToLong(share -> (long) (share * packer.targetBytes()))
            .toArray();
    classStarts[classStarts.length - 1]++; // A file of exactly the upper limit is not large.
  }

  public static TableProfile profile(TableHead head, RewriteRules rules, Masking masking) {
    ExecutorService pool = Threads.pool("profile", FileRewrites.MANIFEST_READERS);
    try {
      return new Profiler(head.table(), rules).run(Columns.of(head.metadata(), masking), pool);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      pool.shutdownNow();
    }
  }

  private TableProfile run(Columns columns, ExecutorService pool) throws IOException {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planWith(pool).planFiles()) {
      tasks.forEach(this::count);
    }
    Data data =
        new Data(
            all.files,
            all.bytes,
            records,
            partitions.size(),
            packer.targetBytes(),
            all.smallFiles,
            largeFiles);
    Deletes deletes = countDeletes();
    List<SizeClass> sizes =
        IntStream.range(0, classStarts.length)
            .mapToObj(
                i -> new SizeClass(classStarts[i], classes.get(i).files, classes.get(i).bytes))
            .toList();
    return new TableProfile(data, deletes, manifests(), snapshots(), sizes, worst(columns));
  }

  private void count(FileScanTask task) {
    int sizeClass = classStarts.length - 1;
    while (sizeClass > 0 && task.length() < classStarts[sizeClass]) {
      sizeClass--;
    }
    for (Counts counts : List.of(all, classes.get(sizeClass), countsOf(task.file()))) {
      counts.files++;
      counts.bytes += task.length();
      counts.smallFiles += packer.isSmall(task) ? 1 : 0;
    }
    records += task.file().recordCount();
    largeFiles += packer.isLarge(task) ? 1 : 0;
  }

  private Deletes countDeletes() throws IOException {
    long files = 0;
    long equality = 0;
    long vectors = 0;
    long deleted = 0;
    long bytes = 0;
    for (ManifestFile manifest : ManifestRewrites.manifests(table)) {
      if (manifest.content() != ManifestContent.DELETES) {
        continue;
      }
      try (CloseableIterable<DeleteFile> live =
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        for (DeleteFile file : live) {
          files++;
          equality += file.content() == FileContent.EQUALITY_DELETES ? 1 : 0;
          vectors += ContentFileUtil.isDV(file) ? 1 : 0;
          deleted += file.recordCount();
          bytes += ScanTaskUtil.contentSizeInBytes(file);
          countsOf(file).deleteFiles++;
        }
      }
    }
    return new Deletes(files - equality - vectors, equality, vectors, deleted, bytes);
  }

  private Manifests manifests() {
    List<ManifestFile> manifests = ManifestRewrites.manifests(table);
    long target = ManifestRewrites.targetBytes(table);
    return new Manifests(
        manifests.size(),
        manifests.stream().mapToLong(ManifestFile::length).sum(),
        target,
        manifests.stream().filter(manifest -> manifest.length() < target / 2).count());
  }

  private Snapshots snapshots() {
    List<Long> times = new ArrayList<>();
    table.snapshots().forEach(snapshot -> times.add(snapshot.timestampMillis()));
    return new Snapshots(
        times.size(),
        SnapshotExpiry.plan(table).inputs(),
        times.isEmpty() ? null : EventJson.time(Collections.min(times)));
  }

  private List<Partition> worst(Columns columns) {
    return partitions.entrySet().stream()
        .filter(entry -> entry.getValue().trouble() > 0)
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().trouble()))
        .limit(WORST_PARTITIONS)
        .map(entry -> describe(entry.getKey(), entry.getValue(), columns))
        .toList();
  }

  private Partition describe(Pair<Integer, StructLike> key, Counts counts, Columns columns) {
    int specId = key.first();
    Map<String, @Nullable String> texts = new LinkedHashMap<>();
    for (PartitionField field : Objects.requireNonNull(table.specs().get(specId)).fields()) {
      Object value = key.second().get(texts.size(), Object.class);
      texts.put(
          field.name(),
          columns.hides(field)
              ? Masking.MASK
              : value == null ? null : columns.text(field).text(value));
    }
    return new Partition(
        specId, texts, counts.files, counts.bytes, counts.smallFiles, counts.deleteFiles);
  }

  private Counts countsOf(ContentFile<?> file) {
    return partitions.computeIfAbsent(file.specId(), file.partition(), Counts::new);
  }
}
