package dev.bergwatch.connectors.scan;

import dev.bergwatch.connectors.concurrent.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PositionDeletesScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Plans the rewrites of data files and position delete files in some partitions of a table. Only
 * manifests whose partition ranges meet the partitions are opened.
 */
public final class FileRewrites {
  static final int MANIFEST_READERS = 8;

  /** The most candidate data files that are in memory at once. */
  private static final int CANDIDATES_HELD = 100_000;

  private final Table table;
  private final RewriteRules rules;
  private final PartitionFilters filters;

  private final int candidatesHeld;

  /**
   * What the two procedures would do.
   *
   * @param deletes leaves out what rewriting the data would change anyway, and what would gain
   *     nothing
   */
  public record Plans(RewritePlan data, RewritePlan deletes) {}

  public FileRewrites(Table table, RewriteRules rules, PartitionFilters filters) {
    this(table, rules, filters, CANDIDATES_HELD);
  }

  FileRewrites(Table table, RewriteRules rules, PartitionFilters filters, int candidatesHeld) {
    this.table = table;
    this.rules = rules;
    this.filters = filters;

    this.candidatesHeld = candidatesHeld;
  }

  /** The size that a rewrite aims at. */
  public long targetBytes() {
    return new DataPacker(table, rules).targetBytes();
  }

  /**
   * Plans against the head of {@code main}.
   *
   * @param rewritesData false if data files are to stay as they are, whatever their state
   */
  public Plans plan(
      List<PartitionFilter> partitions, boolean rewritesData, boolean rewritesDeletes) {
    Plans plans = new Plans(new RewritePlan(filters), new RewritePlan(filters));
    if (partitions.isEmpty()
        || table.currentSnapshot() == null
        || !(rewritesData || rewritesDeletes)) {
      return plans;
    }
    Pass pass = new Pass(PartitionFilter.anyOf(partitions), new RewriteHistory(table));
    try {
      pass.planData(plans.data(), rewritesData);
      if (rewritesDeletes) {
        pass.planDeletes(plans.deletes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      pass.pool.shutdownNow();
    }
    return plans;
  }

  /** One planning, in which the deletes' plan builds on what the data's plan saw. */
  private final class Pass {
    // Its own: one table's storage may hang, and must not take the threads of the others.
    private final ExecutorService pool = Threads.pool("plan", MANIFEST_READERS);
    private final Expression filter;
    private final RewriteHistory history;
    private final Set<String> deletesInForce = new HashSet<>();
    private final Set<String> deletesOfRewrittenData = new HashSet<>();

    Pass(Expression filter, RewriteHistory history) {
      this.filter = filter;
      this.history = history;
    }

    void planData(RewritePlan plan, boolean rewritesData) throws IOException {
      DataPacker packer = new DataPacker(table, rules);
      CandidatePages pages = new CandidatePages(table.spec(), candidatesHeld, packer::weight);
      Consumer<List<FileScanTask>> pack =
          partition -> {
            for (List<FileScanTask> group : packer.groups(partition)) {
              packer.describe(
                  group, history, plan.workOf(group.stream().map(FileScanTask::file).toList()));
              group.forEach(task -> addPositionDeletes(task, deletesOfRewrittenData));
            }
          };
      do {
        try (CloseableIterable<FileScanTask> tasks =
            table.newScan().filter(filter).ignoreResiduals().planWith(pool).planFiles()) {
          for (FileScanTask task : tasks) {
            addPositionDeletes(task, deletesInForce);
            if (rewritesData && packer.isCandidate(task)) {
              pages.offer(task);
            }
          }
        }
      } while (pages.finishPass(pack));
    }

    void planDeletes(RewritePlan plan) throws IOException {
      if (table.currentSnapshot().deleteManifests(table.io()).isEmpty()) {
        return;
      }
      boolean vectors = TableUtil.formatVersion(table) >= 3;
      DeletePacker bySize = new DeletePacker(table, rules, vectors, false);
      DeletePacker all = new DeletePacker(table, rules, vectors, true);
      Collection<List<PositionDeletesScanTask>> partitions =
          PositionDeletes.byPartition(table, filter, pool).values();
      Predicate<List<PositionDeletesScanTask>> inFull = withDanglingDeletes(partitions);
      Function<List<PositionDeletesScanTask>, DeletePacker> packer =
          files -> inFull.test(files) ? all : bySize;
      Set<Work> overtaken = new HashSet<>();
      Set<Work> convertible = new HashSet<>();
      List<List<PositionDeletesScanTask>> groups = new ArrayList<>();
      partitions.forEach(
          partition -> packer.apply(partition).groups(partition).forEach(groups::add));
      // A group of an older spec goes first, so that no work is merged after it was marked.
      groups.sort(Comparator.comparing(group -> filterOf(group).isPresent()));
      for (List<PositionDeletesScanTask> group : groups) {
        List<DeleteFile> files = group.stream().map(PositionDeletesScanTask::file).toList();
        Work work = plan.workOf(files);
        packer.apply(group).describe(group, deletesInForce, history, work);
        if (files.stream().anyMatch(file -> deletesOfRewrittenData.contains(file.location()))) {
          overtaken.add(work);
        }
        if (!files.stream().allMatch(ContentFileUtil::isDV)) {
          convertible.add(work);
        }
      }
      // From format version 3 on, the procedure only turns delete files into deletion vectors.
      plan.discardIf(
          work ->
              overtaken.contains(work)
                  || (vectors ? !convertible.contains(work) : work.outputs() >= work.inputs()));
    }

    /**
     * Tells the partitions whose statement has a dangling delete file to remove. The procedure's
     * thresholds would pass over it, so such a statement rewrites all that it selects.
     */
    private Predicate<List<PositionDeletesScanTask>> withDanglingDeletes(
        Collection<List<PositionDeletesScanTask>> partitions) {
      Set<Optional<PartitionFilter>> statements =
          partitions.stream()
              .filter(
                  tasks ->
                      !tasks.stream()
                          .map(task -> task.file().location())
                          .allMatch(deletesInForce::contains))
              .map(this::filterOf)
              .collect(Collectors.toSet());
      boolean oneStatement = partitions.stream().map(this::filterOf).anyMatch(Optional::isEmpty);
      return tasks -> oneStatement ? !statements.isEmpty() : statements.contains(filterOf(tasks));
    }

    private Optional<PartitionFilter> filterOf(List<PositionDeletesScanTask> ofOnePartition) {
      DeleteFile first = ofOnePartition.get(0).file();
      return filters.of(first.specId(), first.partition());
    }

    /** A compacted file keeps an old data sequence number, but no earlier delete can name it. */
    private static boolean mayName(DeleteFile delete, DataFile data) {
      return delete.fileSequenceNumber() == null
          || data.fileSequenceNumber() == null
          || delete.fileSequenceNumber() >= data.fileSequenceNumber();
    }

    private static void addPositionDeletes(FileScanTask task, Set<String> locations) {
      for (DeleteFile delete : task.deletes()) {
        if (delete.content() == FileContent.POSITION_DELETES && mayName(delete, task.file())) {
          locations.add(delete.location());
        }
      }
    }
  }
}
