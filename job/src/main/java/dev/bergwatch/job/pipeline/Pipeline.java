package dev.bergwatch.job.pipeline;

import dev.bergwatch.connectors.control.ControlSettings;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.source.MetadataSource;
import dev.bergwatch.connectors.source.config.Monitoring;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.operator.CommandsOnce;
import dev.bergwatch.model.event.Event;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The job: one source, the feeds derived from it, and where each goes.
 *
 * <p>The source is chained to the {@code changes} and {@code files} sinks, so a file event is
 * neither copied nor serialized on its way, and a table's events keep their order. The stateful
 * operators are the same under every configuration, so saved state restores whatever is switched on
 * or off. Uids and the maximum parallelism are part of that state: they never change.
 */
public final class Pipeline {
  public static final String NAME = "bergwatch";

  private static final int MAX_PARALLELISM = 128;

  private Pipeline() {}

  /** Adds the job to a cluster's environment, whose own checkpoint settings prevail. */
  public static void addTo(StreamExecutionEnvironment env, Config config) {
    addTo(env, config, HostLink.NONE);
  }

  public static void addTo(StreamExecutionEnvironment env, Config config, HostLink host) {
    configure(env, config);

    SourceSettings source =
        sourceSettings(
            config,
            host,
            Duration.ofMillis(
                Math.max(
                    env.getCheckpointInterval(),
                    env.getCheckpointConfig().getMinPauseBetweenCheckpoints())));
    DataStream<Event> all =
        env.fromSource(new MetadataSource(source), WatermarkStrategy.noWatermarks(), "metadata")
            .uid("metadata")
            .filter(new CommandsOnce())
            .uid("commands-once")
            .name("Commands once");
    DataStream<Event> changes =
        Feeds.select(all, "without-files", "without-files", event -> !event.type().fileLevel());
    Feeds feeds = new Feeds(config);
    DataStream<Event> inspections = feeds.footers(all);

    Outputs outputs = new Outputs(config, host);
    outputs.events(changes, Topic.CHANGES);
    outputs.events(all, Topic.FILES);
    outputs.footers(inspections);
    DataStream<Event> requests = feeds.maintenance(changes);
    outputs.events(requests, Topic.MAINTENANCE);
    DataStream<Event> views = feeds.views(changes, host);
    outputs.views(views);
    FeedInput definitions = new FeedInput(changes, views);
    FeedInput toJudge = definitions.union(inspections);
    Feeds.Judged judged = feeds.tableRules(toJudge);
    outputs.lineage(feeds.lineage(definitions, judged.alerts()));
    outputs.events(judged.partitions(), Topic.READINESS);
    Set<String> withAuthors = source.catalogsWithAuthors();
    Feeds.Authored authored = feeds.authors(changes, judged.alerts(), withAuthors);
    outputs.attributions(authored.attributions(), !withAuthors.isEmpty());
    DataStream<Event> forSchedulers = judged.partitions().union(requests);
    DataStream<Event> ofTables =
        feeds.dependencies(
            definitions, authored.alerts(), source.monitoring().checkpointInterval());
    outputs.events(feeds.alerts(toJudge, ofTables, forSchedulers), Topic.ALERTS);
  }

  /** The topics that the job writes under this configuration. */
  public static Set<Topic> topics(Config config) {
    return Stream.of(Topic.values())
        .filter(
            topic ->
                switch (topic) {
                  case FILES, CHANGES -> true;
                  case ALERTS -> config.alerts().enabled();
                  case MAINTENANCE -> config.maintenance().enabled();
                  case LINEAGE -> config.lineage().enabled();
                  case READINESS -> !config.alerts().data().readiness().isEmpty();
                  case CONTROL -> false;
                })
        .collect(Collectors.toCollection(() -> EnumSet.noneOf(Topic.class)));
  }

  private static SourceSettings sourceSettings(
      Config config, HostLink host, Duration checkpointInterval) {
    return new SourceSettings(
        config.catalogLoaders(),
        config.watch(),
        config.notifications(),
        config.transactionTimeout(),
        config.alerts().sourceNeeds(),
        new ControlSettings(
            config.kafka(),
            host.equals(HostLink.NONE) ? null : config.stateDir().toString(),
            config.alerts().ruleNames()),
        new Monitoring(checkpointInterval, host::metrics),
        host::tablesCaughtUp);
  }

  private static void configure(StreamExecutionEnvironment env, Config config) {
    Configuration options =
        new Configuration()
            .set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM)
            // Or an operator's maximum would be its chain's, which varies with the parallelism.
            .set(
                PipelineOptions.OPERATOR_CHAINING_CHAIN_OPERATORS_WITH_DIFFERENT_MAX_PARALLELISM,
                false)
            .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
            .set(PipelineOptions.GENERIC_TYPES, false)
            .set(PipelineOptions.OBJECT_REUSE, true);
    if (env.getConfiguration().getOptional(ExecutionOptions.BUFFER_TIMEOUT).isEmpty()) {
      // Only the feeds' few events cross the network, and someone may be waiting for each.
      options.set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(10));
    }
    env.configure(options);
    Integer parallelism = config.parallelism();
    if (parallelism != null) {
      env.setParallelism(parallelism);
    }
    if (!env.getCheckpointConfig().isCheckpointingEnabled()) {
      env.enableCheckpointing(config.checkpointInterval().toMillis());
    }
    KafkaSettings kafka = config.kafka();
    if (kafka != null) {
      kafka.requireTimeFor(Duration.ofMillis(env.getCheckpointInterval()));
    }
  }
}
