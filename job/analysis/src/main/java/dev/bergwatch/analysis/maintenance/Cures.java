package dev.bergwatch.analysis.maintenance;

import static org.apache.iceberg.TableProperties.SPARK_WRITE_ADVISORY_PARTITION_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.WRITE_DISTRIBUTION_MODE;
import static org.apache.iceberg.TableProperties.WRITE_TARGET_FILE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.MIN_FILE_SIZE_DEFAULT_RATIO;

import com.google.common.primitives.Longs;
import dev.bergwatch.analysis.maintenance.SmallFileCause.Cure;
import dev.bergwatch.analysis.maintenance.SmallFileCause.Place;
import dev.bergwatch.analysis.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Tells from how a writer commits why its files are small, and which setting would change that. */
record Cures(TableMetadata table, long targetBytes) {
  /** Nobody holds a stream's data back for longer, just to fill a file. */
  private static final Duration LONGEST_INTERVAL = Duration.ofHours(1);

  /** A writer's mean commit. */
  record Habit(
      String engine,
      boolean streams,
      double files,
      @Nullable Double partitions,
      long fileBytes,
      @Nullable Long intervalMs) {}

  List<Cure> of(Habit habit) {
    double small = targetBytes * MIN_FILE_SIZE_DEFAULT_RATIO;
    long rollsAt =
        Objects.requireNonNullElse(
            Longs.tryParse(table.property(WRITE_TARGET_FILE_SIZE_BYTES, "")),
            WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    if (rollsAt < small && habit.fileBytes >= rollsAt / 2) {
      return List.of(
          set(
              WRITE_TARGET_FILE_SIZE_BYTES,
              Long.toString(targetBytes),
              "The table tells writers to close a file below the target of maintenance."));
    }
    Double partitions = table.spec().isUnpartitioned() ? Double.valueOf(1) : habit.partitions;
    List<Cure> cures = new ArrayList<>();
    if (partitions != null && habit.files >= 2 * partitions) {
      cures.add(gather(habit, Math.round(habit.files / partitions)));
    }
    double commitBytes = habit.files * habit.fileBytes;
    double partitionBytes = commitBytes / Objects.requireNonNullElse(partitions, 1.0);
    if (partitions != null && partitionBytes < small && commitBytes >= small) {
      cures.add(
          new Cure(
              Place.TABLE,
              null,
              null,
              "Each commit is spread over about %s. Partition the table more coarsely."
                  .formatted(Text.count(Math.round(partitions), "partition"))));
    } else if (partitionBytes < small && habit.intervalMs != null) {
      cures.add(slowDown(habit, habit.intervalMs, partitionBytes, partitions != null));
    }
    return cures;
  }

  /** For a writer of which several tasks write to one partition. */
  private Cure gather(Habit habit, long filesEach) {
    boolean partitioned = table.spec().isPartitioned();
    String finding =
        "Each commit writes about %s%s."
            .formatted(Text.count(filesEach, "file"), partitioned ? " to a partition" : "");
    boolean spark = habit.engine.equals("spark");
    boolean flink = habit.engine.equals("flink");
    // Where the table is silent, Spark gathers a partition's rows and Flink does not.
    boolean scattered =
        table.property(WRITE_DISTRIBUTION_MODE, spark ? "hash" : "none").equalsIgnoreCase("none");
    if (partitioned && scattered && (spark || flink)) {
      return set(WRITE_DISTRIBUTION_MODE, "hash", finding);
    } else if (partitioned && spark && !habit.streams) {
      return new Cure(
          Place.TABLE,
          SPARK_WRITE_ADVISORY_PARTITION_SIZE_BYTES,
          null,
          "%s Raise the table property %s, unless the job turns distribution off."
              .formatted(finding, SPARK_WRITE_ADVISORY_PARTITION_SIZE_BYTES));
    }
    String tasks =
        flink ? "write-parallelism" : habit.engine.equals("kafka-connect") ? "tasks.max" : null;
    return new Cure(
        Place.WRITER,
        tasks,
        null,
        finding
            + (tasks == null ? " Write with fewer tasks." : " Lower the writer's " + tasks + "."));
  }

  /** For a writer whose commits hold too little to fill even one file. */
  private Cure slowDown(Habit habit, long intervalMs, double bytes, boolean ofPartition) {
    String finding =
        "A commit brings only %s%s."
            .formatted(
                Text.size((long) bytes),
                ofPartition && table.spec().isPartitioned() ? " to a partition" : "");
    String property =
        switch (habit.engine) {
          case "flink" -> "execution.checkpointing.interval";
          case "kafka-connect" -> "iceberg.control.commit.interval-ms";
          default -> null;
        };
    String action =
        property != null
            ? "Raise the writer's " + property
            : habit.streams ? "Lengthen the query's trigger interval" : "Commit less often";
    long minutes = (long) Math.max(1, Math.ceil(intervalMs / 60_000.0 * targetBytes / bytes));
    if (!ofPartition || minutes > LONGEST_INTERVAL.toMinutes()) {
      return new Cure(
          Place.WRITER,
          property,
          null,
          "%s %s for fewer files, and keep compacting.".formatted(finding, action));
    }
    String value =
        property == null
            ? null
            : property.endsWith("-ms") ? "" + minutes * 60_000 : minutes + "min";
    return new Cure(
        Place.WRITER,
        property,
        value,
        "%s %s: %s would fill a file.".formatted(finding, action, Text.count(minutes, "minute")));
  }

  private static Cure set(String property, String value, String finding) {
    return new Cure(
        Place.TABLE,
        property,
        value,
        "%s Set the table property %s=%s.".formatted(finding, property, value));
  }
}
