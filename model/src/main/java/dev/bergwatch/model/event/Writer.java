package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who made a snapshot, as far as its summary tells. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Writer(
    @Nullable String engine,
    @Nullable String version,
    @Nullable String jobId,
    @Nullable String jobName,
    @Nullable String queryId,
    @Nullable String user) {

  /** Engines that predate {@code engine-name} are known by a key of their own. */
  private static final List<Map.Entry<String, String>> TELLTALES =
      List.of(
          Map.entry("kafka.connect.commit-id", "kafka-connect"),
          Map.entry("spark.app.id", "spark"),
          Map.entry("flink.job-id", "flink"),
          Map.entry("trino_query_id", "trino"));

  public static Writer of(Map<String, String> summary) {
    String engine = summary.get("engine-name");
    if (engine == null) {
      engine =
          TELLTALES.stream()
              .filter(telltale -> summary.containsKey(telltale.getKey()))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(null);
    }
    return new Writer(
        engine,
        summary.get("engine-version"),
        first(summary, "spark.app.id", "app-id", "flink.job-id", "kafka.connect.task-id"),
        first(summary, "app-name", "spark.app.name"),
        first(summary, "trino_query_id", "spark.sql.streaming.queryId", "kafka.connect.commit-id"),
        summary.get("trino_user"));
  }

  private static @Nullable String first(Map<String, String> summary, String... keys) {
    return Stream.of(keys).map(summary::get).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
