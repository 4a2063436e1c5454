package dev.bergwatch.analysis.lineage;

import dev.bergwatch.analysis.text.JobNames;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.Writer;
import dev.bergwatch.model.policy.Masking;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The job behind a commit. Its name holds nothing that changes from run to run, and ends in the
 * table: receivers keep one set of outputs for each job, which an application's tables would fight
 * over.
 *
 * @param kind {@code WRITE}, {@code MAINTENANCE}, {@code DDL}, {@code VIEW} or {@code TEST}
 */
record WriterJob(String name, String engine, String kind, boolean streaming) {
  /** A snapshot property with which a writer names its own job. */
  static final String PROPERTY = "bergwatch.lineage.job";

  private static final int MAX_NAME = 200;

  static WriterJob of(SnapshotInfo snapshot, String table) {
    Writer writer = snapshot.writer();
    String engine = shown(writer.engine()).orElse("unknown");
    boolean maintenance = "replace".equals(snapshot.operation());
    String application = application(snapshot).map(name -> name + ".").orElse("");
    boolean streaming =
        Stream.of("flink.job-id", "kafka.connect.commit-id", "spark.sql.streaming.queryId")
            .anyMatch(snapshot.summary()::containsKey);
    return new WriterJob(
        engine + ":" + application + table + (maintenance ? ":maintenance" : ""),
        engine,
        maintenance ? "MAINTENANCE" : "WRITE",
        streaming && !maintenance);
  }

  /** Iceberg does not record who created, altered, renamed or dropped a table. */
  static WriterJob ofDefinition(String table) {
    return new WriterJob("iceberg:" + table + ":ddl", "iceberg", "DDL", false);
  }

  /** One job whoever replaces the view, or a receiver would keep each engine's last inputs. */
  static WriterJob ofView(String view, Writer writer) {
    return new WriterJob(
        "iceberg:" + view + ":view", shown(writer.engine()).orElse("iceberg"), "VIEW", false);
  }

  /** The job that checks a table is bergwatch itself. */
  static WriterJob ofQuality(String table) {
    return new WriterJob("bergwatch:" + table + ":quality", "bergwatch", "TEST", false);
  }

  /** A summary's value, unless it is absent, empty or masked. */
  static Optional<String> shown(@Nullable String value) {
    return Optional.ofNullable(value)
        .filter(text -> !text.isBlank() && !text.equals(Masking.MASK))
        .map(text -> text.strip().codePoints().limit(MAX_NAME).toArray())
        .map(codePoints -> new String(codePoints, 0, codePoints.length));
  }

  private static Optional<String> application(SnapshotInfo snapshot) {
    Optional<String> job = shown(snapshot.writer().jobName());
    // The connector's name, a dash and the task's number.
    Optional<String> task = shown(snapshot.summary().get("kafka.connect.task-id"));
    return shown(snapshot.summary().get(PROPERTY))
        .or(() -> job.flatMap(name -> shown(JobNames.withoutRun(name))))
        .or(() -> task.map(id -> id.replaceFirst("-\\d+$", "")));
  }
}
