package dev.bergwatch.cli.demo;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;

/** A real single-node Kafka broker inside this process, listening on the loopback interface. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final String bootstrapServers;
  private final KafkaConfig config;
  private @Nullable KafkaRaftServer server;

  private EmbeddedBroker(String bootstrapServers, KafkaConfig config) {
    this.bootstrapServers = bootstrapServers;
    this.config = config;
  }

  /** Starts a broker on a free port, with its data in a directory that is new or empty. */
  public static EmbeddedBroker start(Path directory) {
    return start(directory, Map.of());
  }

  /**
   * The same, with broker settings that win over ours. Clients use the listener named {@code
   * CLIENT}; {@code INTERNAL} and {@code CONTROLLER} are the broker's own.
   */
  public static EmbeddedBroker start(Path directory, Map<String, String> overrides) {
    String logs = directory.toAbsolutePath().toString();
    List<String> addresses = FreePorts.find(3).stream().map(port -> HOST + ":" + port).toList();
    Properties settings = settings(logs, addresses.get(0), addresses.get(1), addresses.get(2));
    settings.putAll(overrides);
    format(logs);
    EmbeddedBroker broker =
        new EmbeddedBroker(addresses.get(0), KafkaConfig.fromProps(settings, false));
    broker.resume();
    return broker;
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** Starts a stopped broker again, on the same port and with the data it had. */
  public synchronized void resume() {
    if (server == null) {
      server = new KafkaRaftServer(config, Time.SYSTEM);
      server.startup();
    }
  }

  /** Stops the broker and keeps its data. */
  public synchronized void stop() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }

  @Override
  public void close() {
    stop();
  }

  private static Properties settings(
      String logs, String client, String internal, String controller) {
    Properties settings = new Properties();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("log.dirs", logs);
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put(
        "listeners",
        "CLIENT://%s,INTERNAL://%s,CONTROLLER://%s".formatted(client, internal, controller));
    settings.put(
        "listener.security.protocol.map",
        "CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("inter.broker.listener.name", "INTERNAL");
    settings.put("controller.listener.names", "CONTROLLER");
    for (String single :
        List.of(
            "offsets.topic.replication.factor",
            "offsets.topic.num.partitions",
            "transaction.state.log.replication.factor",
            "transaction.state.log.min.isr",
            "transaction.state.log.num.partitions",
            "num.network.threads")) {
      settings.put(single, "1");
    }
    settings.put("num.io.threads", "2");
    settings.put("group.initial.rebalance.delay.ms", "0");
    // The default reserves 128 MB of a heap that the job shares.
    settings.put("log.cleaner.dedupe.buffer.size", "2097152");
    return settings;
  }

  private static void format(String logs) {
    try {
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .addDirectory(logs)
          .setMetadataLogDirectory(logs)
          .setControllerListenerName("CONTROLLER")
          .run();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot prepare the broker's storage in " + logs, e);
    }
  }
}
