package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.command.Bergwatch;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bergwatch run --once}, one run after another on the same state. */
class RunTest {
  private static final String FEEDS_OFF =
      """

      lineage: {enabled: false}
      maintenance: {enabled: false}
      """;

  private Path folder;
  private Lake lake;
  private TestTable orders;

  @BeforeEach
  void createTable(@TempDir Path temporary) {
    folder = temporary.resolve("a 100% odd #folder");
    lake = Lake.jdbc(temporary);
    orders = lake.create("sales.orders");
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void thePositionSurvivesSwitchingKafkaAndTheFeedsOnAndOff() {
    assertThat(types(once(""))).containsExactly("table.discovered", "version.completed");

    orders.set("gc.enabled", "false");
    String kafka =
        TestBroker.yaml() + "  delivery: exactly-once\nfooters: {tables: ['*']}\nparallelism: 2\n";
    try (RunningJob job = RunningJob.once(folder, lake.yaml() + kafka)) {
      assertThat(job.topic(Topic.CHANGES).events())
          .extracting(ChangeEvent::type)
          .containsExactly(EventType.PROPERTY_CHANGED, EventType.VERSION_COMPLETED);
      assertThat(job.topic(Topic.ALERTS).events()).hasSize(1);
    }

    orders.set("comment", "raises no alert");
    assertThat(types(once(FEEDS_OFF))).containsExactly("property.changed", "version.completed");

    orders.set("format-version", "3");
    assertThat(types(once("")))
        .containsExactlyInAnyOrder("table.changed", "version.completed", "alert.raised");
  }

  @Test
  void linesThatCouldNotBeWrittenComeAgain() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    Path configuration = RunningJob.configuration(folder, lake.yaml());
    Terminal terminal = new Terminal(full, new ByteArrayOutputStream(), false, false);

    assertThat(Bergwatch.run(terminal, "run", "--once", "--config", configuration.toString()))
        .isOne();
    assertThat(types(once(""))).containsExactly("table.discovered", "version.completed");
  }

  @Test
  void aBrokerThatIsNotThereIsOneLine() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String servers = "127.0.0.1:" + silent.getLocalPort();

      Invocation run =
          once(
              "kafka: {bootstrap.servers: '%s', default.api.timeout.ms: 300, request.timeout.ms: 300}"
                  .formatted(servers));

      assertThat(run.exitCode()).isOne();
      assertThat(run.err())
          .hasLineCount(1)
          .contains("Cannot reach Kafka at " + servers, "bootstrap.servers");
    }
  }

  @Test
  void aTransactionTimeoutThatTheBrokerRefusesEndsTheRun() {
    Invocation run =
        once(TestBroker.yaml() + "  delivery: exactly-once\n  transaction-timeout: 1h\n");

    assertThat(run.exitCode()).isOne();
    assertThat(run.err()).hasLineCount(1).contains("Lower kafka.transaction-timeout");
  }

  private Invocation once(String settings) {
    return Invocation.of(
        "run", "--once", "--config", RunningJob.configuration(folder, lake.yaml() + settings));
  }

  private static List<String> types(Invocation run) {
    return run.jsonLines().stream()
        .map(event -> EventSchemas.check(event).get("type").asText().replace("bergwatch.", ""))
        .filter(type -> !type.equals("heartbeat"))
        .toList();
  }
}
