package dev.bergwatch.analysis.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.bergwatch.analysis.text.JobNames;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.model.event.Writer;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Finds who makes a table's small files, from the summaries of {@code main}. It reads no file. */
final class SmallFileWriters {
  private static final int MAX_WRITERS = 3;
  private static final double MIN_SHARE = 0.1;

  private SmallFileWriters() {}

  /** A commit whose data files are small on average. Its bytes leave out delete files' share. */
  private record Commit(
      Writer writer, boolean streams, long timeMs, long files, double bytes, long partitions) {}

  /** The largest share first. */
  static List<SmallFileCause> of(TableMetadata table, long targetBytes, Masking masking) {
    Snapshot head = table.currentSnapshot();
    if (head == null) {
      return List.of();
    }
    Map<Writer, List<Commit>> byWriter = new LinkedHashMap<>();
    // Limited, since damaged metadata can make a snapshot its own ancestor.
    for (Snapshot snapshot :
        Iterables.limit(
            SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot),
            table.snapshots().size())) {
      Commit commit = read(snapshot, masking);
      if (commit != null
          && commit.bytes / commit.files
              < targetBytes * SizeBasedFileRewritePlanner.MIN_FILE_SIZE_DEFAULT_RATIO) {
        byWriter.computeIfAbsent(identity(commit), writer -> new ArrayList<>()).add(commit);
      }
    }
    double all = byWriter.values().stream().mapToDouble(each -> sum(each, Commit::files)).sum();
    Cures cures = new Cures(table, targetBytes);
    return byWriter.values().stream()
        .map(commits -> describe(commits, all, cures))
        .filter(cause -> cause.share() >= MIN_SHARE)
        .sorted(Comparator.comparingLong(SmallFileCause::files).reversed())
        .limit(MAX_WRITERS)
        .toList();
  }

  /** Null for a rewrite, and where the summary shows no new data file. */
  private static @Nullable Commit read(Snapshot snapshot, Masking masking) {
    Map<String, String> summary = masking.summary(requireNonNullElse(snapshot.summary(), Map.of()));
    long files = counter(summary, SnapshotSummary.ADDED_FILES_PROP);
    long bytes = counter(summary, SnapshotSummary.ADDED_FILE_SIZE_PROP);
    if (files == 0 || bytes == 0 || DataOperations.REPLACE.equals(snapshot.operation())) {
      return null;
    }
    Writer writer = acrossRuns(Writer.of(summary));
    return new Commit(
        writer,
        summary.containsKey("spark.sql.streaming.queryId")
            || "flink".equals(writer.engine())
            || "kafka-connect".equals(writer.engine()),
        snapshot.timestampMillis(),
        files,
        // The summary has one size for both kinds of file.
        (double) bytes
            * files
            / (files + counter(summary, SnapshotSummary.ADDED_DELETE_FILES_PROP)),
        counter(summary, SnapshotSummary.CHANGED_PARTITION_COUNT_PROP));
  }

  private static Writer acrossRuns(Writer writer) {
    String name = writer.jobName();
    return new Writer(
        writer.engine(),
        writer.version(),
        writer.jobId(),
        name == null ? null : Strings.emptyToNull(JobNames.withoutRun(name)),
        writer.queryId(),
        writer.user());
  }

  /** A batch job has a new id for each run, so only a stream is known by its id. */
  private static Writer identity(Commit commit) {
    Writer writer = commit.writer;
    String stream = "spark".equals(writer.engine()) ? writer.queryId() : writer.jobId();
    return new Writer(
        writer.engine(),
        null,
        commit.streams ? stream : null,
        writer.jobName(),
        null,
        writer.user());
  }

  private static SmallFileCause describe(List<Commit> commits, double allFiles, Cures cures) {
    double files = sum(commits, Commit::files);
    Writer writer =
        new Writer(
            common(commits, Writer::engine),
            common(commits, Writer::version),
            common(commits, Writer::jobId),
            common(commits, Writer::jobName),
            common(commits, Writer::queryId),
            common(commits, Writer::user));
    Double partitions =
        commits.stream().allMatch(commit -> commit.partitions > 0)
            ? sum(commits, Commit::partitions) / commits.size()
            : null;
    long meanBytes = (long) (sum(commits, Commit::bytes) / files);
    Long intervalMs = medianIntervalMs(commits);
    return new SmallFileCause(
        writer,
        commits.size(),
        (long) files,
        files / allFiles,
        meanBytes,
        intervalMs,
        partitions,
        cures.of(
            new Cures.Habit(
                requireNonNullElse(writer.engine(), ""),
                commits.get(0).streams,
                files / commits.size(),
                partitions,
                meanBytes,
                intervalMs)));
  }

  private static @Nullable Long medianIntervalMs(List<Commit> newestFirst) {
    long[] gaps =
        IntStream.range(1, newestFirst.size())
            .mapToLong(i -> Math.abs(newestFirst.get(i - 1).timeMs - newestFirst.get(i).timeMs))
            .sorted()
            .toArray();
    return gaps.length < 2 ? null : gaps[(gaps.length - 1) / 2];
  }

  private static @Nullable String common(
      List<Commit> commits, Function<Writer, @Nullable String> field) {
    String first = field.apply(commits.get(0).writer);
    return first != null
            && commits.stream().allMatch(each -> first.equals(field.apply(each.writer)))
        ? first
        : null;
  }

  private static double sum(List<Commit> commits, ToDoubleFunction<Commit> figure) {
    return commits.stream().mapToDouble(figure).sum();
  }

  private static long counter(Map<String, String> summary, String key) {
    return requireNonNullElse(TableSize.counter(summary, key), 0L);
  }
}
