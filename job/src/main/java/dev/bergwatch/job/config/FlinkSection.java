package dev.bergwatch.job.config;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.BlobServerOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.CleanupOptions;
import org.apache.flink.configuration.ClusterOptions;
import org.apache.flink.configuration.ConfigUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.EventOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalResourceOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.JMXServerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.configuration.NettyShuffleEnvironmentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.configuration.StateLatencyTrackOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.StateSizeTrackOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.TraceOptions;
import org.apache.flink.configuration.WebOptions;

/**
 * The {@code flink} section. Flink passes over what it does not know without a word, so we tell.
 */
final class FlinkSection {
  private static final Pattern REPORTER_FACTORY =
      Pattern.compile("(metrics|traces|events)\\.reporter\\.[^.]+\\.factory\\.class");
  private static final Pattern REPORTER_OPTION =
      Pattern.compile("((?:metrics|traces|events)\\.reporter\\.[^.]+\\.).+");

  /** Under these, plugins read keys of their own. */
  private static final List<String> OF_PLUGINS =
      List.of(
          "fs.",
          "s3.",
          "gs.",
          "presto.s3.",
          "flink.hadoop.",
          "state.backend.rocksdb.",
          "state.backend.forst.");

  /** A suggestion compares a key with each of Flink's, and aliases can make a million keys. */
  private static final int MAX_KEYS_WITH_SUGGESTIONS = 200;

  private FlinkSection() {}

  static Map<String, String> read(Section root) {
    Section flink = root.section("flink");
    Map<String, String> options = flink.properties();
    // Commands without the section start sooner for not loading Flink.
    if (!options.isEmpty()) {
      check(root, flink, options);
    }
    return options;
  }

  private static void check(Section root, Section flink, Map<String, String> options) {
    Set<String> known = knownKeys();
    Set<String> suggested = options.size() <= MAX_KEYS_WITH_SUGGESTIONS ? known : Set.of();
    options.forEach(
        (key, value) -> {
          Matcher reporter = REPORTER_OPTION.matcher(key);
          if (REPORTER_FACTORY.matcher(key).matches()) {
            if (FlinkSection.class
                    .getClassLoader()
                    .getResource(value.strip().replace('.', '/') + ".class")
                == null) {
              flink.noEffect(
                  key,
                  "the reporter's jar is missing. Put it in the plugins folder; see docs/operations.md.");
            }
          } else if (reporter.matches()) {
            if (!options.containsKey(reporter.group(1) + "factory.class")) {
              flink.noEffect(
                  key, "the reporter has no factory. Add " + reporter.group(1) + "factory.class.");
            }
          } else if (!known.contains(key) && OF_PLUGINS.stream().noneMatch(key::startsWith)) {
            flink.noEffect(
                key,
                "Flink has no such option. "
                    + Spelling.didYouMean(key, suggested, "Check its name."));
          }
        });
    Configuration given = Configuration.fromMap(options);
    Stream.of(
            CheckpointingOptions.CHECKPOINTS_DIRECTORY,
            CheckpointingOptions.SAVEPOINT_DIRECTORY,
            CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR,
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            PipelineOptions.MAX_PARALLELISM,
            PipelineOptions.AUTO_GENERATE_UIDS,
            PipelineOptions.GENERIC_TYPES,
            PipelineOptions.OBJECT_REUSE,
            TaskManagerOptions.NUM_TASK_SLOTS)
        .filter(given::contains)
        .forEach(
            option ->
                flink.noEffect(
                    option.key(),
                    "the job sets this itself, and keeps its state in state-dir. Remove it."));
    if (given.contains(CoreOptions.DEFAULT_PARALLELISM) && root.has("parallelism")) {
      flink.noEffect(
          CoreOptions.DEFAULT_PARALLELISM.key(), "parallelism is set too, and wins. Keep one.");
    }
    if (given.contains(CheckpointingOptions.CHECKPOINTING_INTERVAL)) {
      root.noEffectOf(
          List.of("checkpoint-interval"),
          "the flink section sets an interval too, and wins. Keep one.");
    }
  }

  private static Set<String> knownKeys() {
    Set<String> keys = new TreeSet<>();
    Stream.of(
            BlobServerOptions.class,
            CheckpointingOptions.class,
            CleanupOptions.class,
            ClusterOptions.class,
            CoreOptions.class,
            DeploymentOptions.class,
            EventOptions.class,
            ExecutionOptions.class,
            ExternalResourceOptions.class,
            HeartbeatManagerOptions.class,
            HighAvailabilityOptions.class,
            JMXServerOptions.class,
            JobManagerOptions.class,
            MetricOptions.class,
            NettyShuffleEnvironmentOptions.class,
            PipelineOptions.class,
            ResourceManagerOptions.class,
            RestOptions.class,
            RestartStrategyOptions.class,
            RpcOptions.class,
            SecurityOptions.class,
            StateBackendOptions.class,
            StateChangelogOptions.class,
            StateLatencyTrackOptions.class,
            StateRecoveryOptions.class,
            StateSizeTrackOptions.class,
            TaskManagerOptions.class,
            TraceOptions.class,
            WebOptions.class)
        .flatMap(holder -> ConfigUtils.getAllConfigOptions(holder).stream())
        .forEach(
            option -> {
              keys.add(option.key());
              option.fallbackKeys().forEach(older -> keys.add(older.getKey()));
            });
    return keys;
  }
}
