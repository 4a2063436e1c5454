package dev.bergwatch.job.cluster;

import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.Pipeline;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Submits the job: {@code flink run bergwatch-job-VERSION-cluster.jar --config FILE}.
 *
 * <p>It connects to nothing and resolves no secret. It may run on a laptop that has neither the
 * network nor the credentials; and in application mode it runs again at each JobManager failover,
 * where a broker's short absence must not end the job.
 */
public final class ClusterJob {
  private static final String OPTION = "--config";

  private ClusterJob() {}

  public static void main(String[] args) throws Exception {
    Path file = configFile(List.of(args));
    Config config = Config.loadForElsewhere(file);
    // Flink's client shows its user stderr, and keeps the log in a file.
    config.warnings().forEach(warning -> System.err.println("Warning: " + warning.in(file)));
    config
        .localSettings()
        .forEach(
            key ->
                System.err.println(
                    "Warning: " + key + " has no effect on a cluster, whose own settings hold."));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Pipeline.addTo(env, config);
    env.execute(Pipeline.NAME);
  }

  // Not picocli: Flink's client owns this process's streams and its exit code.
  static Path configFile(List<String> args) {
    if (args.size() == 2 && args.get(0).equals(OPTION)) {
      return Path.of(args.get(1));
    }
    if (args.size() == 1 && args.get(0).startsWith(OPTION + "=")) {
      return Path.of(args.get(0).substring(OPTION.length() + 1));
    }
    throw new IllegalArgumentException(
        "bergwatch takes one option. Put --config FILE after the jar, and Flink's own options before it.");
  }
}
