package dev.bergwatch.cli.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.cli.local.LocalConsole;
import dev.bergwatch.cli.local.LocalJob;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.console.Console;
import dev.bergwatch.job.config.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts the demo's parts, plays the script, and takes them down again in order. */
record Demo(Terminal terminal, Path folder, CompletableFuture<Void> stop) {
  /** An ordinary configuration, with intervals short enough for someone who is watching. */
  private static final String CONFIGURATION =
      """
      catalogs:
        lake:
          type: jdbc
          uri: %s
          warehouse: %s
      watch:
        poll-interval: 200ms
        discovery-interval: 500ms
        heartbeat-interval: 5s
        start: earliest
        views: true
        view-poll-interval: 500ms
      http: {port: %s}
      notifications:
        %s: {format: plain}
      kafka:
        bootstrap.servers: %s
        topics: {partitions: 1}
      console:
        port: %s
        url: http://127.0.0.1:%<s
      alerts:
        policies:
          - {name: has-owner, property: owner}
        freshness:
          - {name: clicks-keep-coming, tables: [lake.web.clicks], within: 10s}
        quality:
          - {name: sane-total, column: total, min: 0}
      readiness:
        - {by: watermark, summary-key: shop.watermark}
      lineage:
        catalogs:
          lake: {dataset: {namespace: iceberg, name: "lake.{table}"}}
      maintenance:
        settle: 1s
        max-wait: 5s
        actions: [rewrite_data_files]
      state-dir: %s
      checkpoint-interval: 1s
      """;

  void run(@Nullable Duration duration) {
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"));
        OrdersWriter writer = new OrdersWriter(folder)) {
      if (stop.isDone()) {
        return;
      }
      writer.createOtherTables();
      CompletableFuture<Void> rehearsal = CompletableFuture.runAsync(writer::rehearse);
      CommitHook hook = new CommitHook();
      Path file = writeConfiguration(writer, hook, broker);
      Config config = Config.load(file);
      try (LocalJob job = LocalJob.start(config, terminal);
          Console console = LocalConsole.start(config, InstantSource.system())) {
        introduce(broker, job, console, file);
        job.superviseUntil(CompletableFuture.anyOf(stop, job.caughtUp()));
        rehearsal.join();
        if (duration != null) {
          stop.completeOnTimeout(null, duration.toMillis(), TimeUnit.MILLISECONDS);
        }
        play(config, job, writer, hook);
      }
    }
  }

  /** Whichever of the three ends first, by a signal or a failure, ends the others. */
  private void play(Config config, LocalJob job, OrdersWriter writer, CommitHook hook) {
    DemoConsumer consumer = new DemoConsumer(terminal, requireNonNull(config.kafka()), stop);
    CompletableFuture<Void> reading = inBackground("demo-reader", consumer::read);
    CompletableFuture<Void> writing =
        inBackground("demo-writer", new DemoScript(terminal, writer, hook, consumer)::play);
    try {
      job.superviseUntil(stop);
    } finally {
      stop.complete(null);
      CompletableFuture.allOf(reading, writing).join();
    }
  }

  private CompletableFuture<Void> inBackground(String name, Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task, name).start())
        .whenComplete((done, failure) -> stop.complete(null));
  }

  private Path writeConfiguration(OrdersWriter writer, CommitHook hook, EmbeddedBroker broker) {
    String yaml =
        CONFIGURATION.formatted(
            TextNode.valueOf(writer.catalogUri()),
            TextNode.valueOf(writer.warehouse()),
            hook.port(),
            CommitHook.NAME,
            broker.bootstrapServers(),
            FreePorts.find(1).get(0),
            TextNode.valueOf(folder.resolve("state").toString()));
    try {
      return Files.writeString(folder.resolve("bergwatch.yaml"), yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void introduce(EmbeddedBroker broker, LocalJob job, Console console, Path configuration) {
    terminal.println("");
    fact("Console", console.address().toString());
    fact("Kafka broker", broker.bootstrapServers());
    fact("Flink web UI", job.webUi().toString());
    fact("Configuration", configuration.toString());
    terminal.println("");
    terminal.println(
        "A writer now commits to one of the tables. Below each step are the events it caused,");
    terminal.println(
        "read back from the topics bergwatch.files, .alerts, .readiness, .maintenance and .lineage.");
    terminal.flush();
  }

  private void fact(String name, String value) {
    terminal.println("  %-15s%s".formatted(name, terminal.paint(Style.CYAN, value)));
  }
}
