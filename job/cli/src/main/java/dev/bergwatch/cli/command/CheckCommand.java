package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.command.CheckResult.Status;
import dev.bergwatch.cli.options.ConfigOption;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.http.Reachability;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.Pipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = "Try a configuration: its catalogs, tables, storage, Kafka and webhooks.",
    sortOptions = false,
    footer = {
      "  bergwatch check --config bergwatch.yaml",
      "  bergwatch check --config bergwatch.yaml --outage 2d --limit 0",
      "",
      "Changes nothing. Exits with 1 if any line failed; warnings do not count."
    })
final class CheckCommand extends Subcommand implements Callable<Integer> {
  private static final int TABLES_PER_CATALOG = 200;

  private final List<CheckResult> results = new ArrayList<>();

  @Mixin private ConfigOption file;
  @Mixin private ListOptions list;

  @Option(
      names = "--outage",
      paramLabel = "DURATION",
      description =
          "Warn of tables that would lose history if the job were down this long. Default: 1h.")
  private Duration outage = Duration.ofHours(1);

  @Option(
      names = "--offline",
      description = "Check the file alone: connect to nothing, and need no secret.")
  private boolean offline;

  @Override
  public Integer call() {
    int limit = list.limit(TABLES_PER_CATALOG);
    Config config = offline ? Config.loadForElsewhere(file.path()) : file.load();
    report(CheckResult.ok("configuration", file.path().toString(), "valid"));
    config
        .warnings()
        .forEach(
            warning ->
                report(
                    CheckResult.warning(
                        "configuration", file.path() + ":" + warning.line(), warning.message())));
    int unchecked = 0;
    if (!offline) {
      GlobCheck globs = new GlobCheck(config);
      DetectionCheck detection = new DetectionCheck(config);
      BiConsumer<String, Listing> onListed = globs::listed;
      CatalogCheck check =
          new CatalogCheck(
              config.watch(), outage, onListed.andThen(detection::listed), this::report);
      for (Map.Entry<String, Map<String, String>> catalog : config.catalogs().entrySet()) {
        unchecked +=
            check.check(new ConfiguredCatalog(catalog.getKey(), catalog.getValue()), limit);
      }
      if (config.views().enabled()) {
        unchecked += new ViewCheck(config, globs::matched, this::report).check(limit);
      }
      detection.check(this::report);
      globs.unmatched(file.path()).forEach(this::report);
      checkKafka(config);
      config.alerts().webhooks().forEach(hook -> checkAddress("webhook", hook.endpoint()));
      Optional.ofNullable(config.lineage().http())
          .filter(any -> config.lineage().enabled())
          .ifPresent(endpoint -> checkAddress("receiver", endpoint));
    }
    if (list.json()) {
      new JsonList(terminal, "check", Integer.MAX_VALUE)
          .addAll(results)
          .skip(unchecked)
          .field("failed", count(Status.FAILED))
          .field("warnings", count(Status.WARNING))
          .finish();
    } else {
      if (unchecked > 0) {
        terminal.note(
            "Left " + Text.count(unchecked, "table") + " unchecked. Use --limit 0 for all.");
      }
      terminal.note(
          count(Status.FAILED) + " failed, " + Text.count(count(Status.WARNING), "warning") + ".");
    }
    return count(Status.FAILED) > 0 ? 1 : 0;
  }

  private void checkAddress(String kind, Endpoint endpoint) {
    report(
        Reachability.faultOf(endpoint)
            .map(
                fault ->
                    CheckResult.warning(
                        kind,
                        endpoint.name(),
                        "nothing can be sent to it: " + fault + ". Check its url."))
            .orElseGet(() -> CheckResult.ok(kind, endpoint.name(), "its host takes connections")));
  }

  private void checkKafka(Config config) {
    KafkaSettings kafka = config.kafka();
    if (kafka == null) {
      report(CheckResult.ok("kafka", "(none)", "events go to stdout"));
      return;
    }
    try (KafkaCluster cluster = KafkaCluster.connect(kafka)) {
      int brokers = cluster.brokers();
      report(
          CheckResult.ok(
              "kafka", kafka.bootstrapServers(), "reached; " + Text.count(brokers, "broker")));
      Set<Topic> needed = Pipeline.topics(config);
      List<String> missing = cluster.missingTopics(needed);
      for (Topic topic : needed) {
        String name = kafka.topics().nameOf(topic);
        report(
            missing.contains(name)
                ? missingTopic(name, kafka.topics(), brokers)
                : CheckResult.ok("topic", name, "exists"));
      }
    } catch (SetupException e) {
      report(CheckResult.failed("kafka", kafka.bootstrapServers(), e));
    }
  }

  private static CheckResult missingTopic(String name, Topics topics, int brokers) {
    if (!topics.create()) {
      return CheckResult.failed(
          "topic", name, "does not exist. Create it, or set kafka.topics.create to true.");
    }
    if (Objects.requireNonNullElse(topics.replication(), 1) > brokers) {
      return CheckResult.failed(
          "topic", name, "cannot be created on so few brokers. Lower kafka.topics.replication.");
    }
    return CheckResult.ok("topic", name, "does not exist yet; the job will ask to create it");
  }

  private void report(CheckResult result) {
    results.add(result);
    if (!list.json()) {
      Style style =
          switch (result.status()) {
            case OK -> Style.GREEN;
            case WARNING -> Style.YELLOW;
            case FAILED -> Style.RED;
          };
      terminal.println(
          terminal.paint(style, "%-7s".formatted(Values.name(result.status())))
              + Text.safe("  %s %s: %s".formatted(result.kind(), result.name(), result.message())));
      terminal.flush();
    }
  }

  private long count(Status status) {
    return results.stream().filter(result -> result.status() == status).count();
  }
}
