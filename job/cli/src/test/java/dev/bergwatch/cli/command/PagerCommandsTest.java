package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two ways to find out, before the night, that an alert would not arrive. */
class PagerCommandsTest {
  private final Receiver receiver = new Receiver();
  private Lake lake;
  private Path config;

  @BeforeEach
  void configure(@TempDir Path folder) throws IOException {
    lake = Lake.hadoop(folder);
    lake.create("sales.orders", Map.of("owner", "sales"));
    Receiver gone = new Receiver();
    String deadUrl = gone.url("/s3cr3t");
    gone.close();
    String alerts =
        """
        alerts:
          labels: owner
          webhooks:
            - {name: pager, url: "%s", format: alertmanager, severities: critical, headers: {X-Key: k}}
            - {name: chat, url: "%s", severities: [info, warning], tables: "lake.slaes.*"}
            - {name: dead, url: "%s"}
        """
            .formatted(receiver.url("/pager"), receiver.url("/chat"), deadUrl);
    config = Files.writeString(folder.resolve("bergwatch.yaml"), lake.yaml() + alerts);
  }

  @AfterEach
  void close() {
    receiver.close();
    lake.close();
  }

  @Test
  void checkTriesEachAddressAndSendsNothing() {
    assertThat(Invocation.of("check", "-c", config).out())
        .contains(
            "ok       webhook pager",
            "warning  webhook dead: nothing can be sent",
            "lake.slaes.* matches no watched table")
        .doesNotContain("s3cr3t");
    assertThat(receiver.requests()).isEmpty();
  }

  @Test
  void aTestAlertGoesToEachWebhookInItsFormat() {
    receiver.answerNext(200, 403);
    Invocation run = Invocation.of("test-alert", "-c", config);
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.lines())
        .map(line -> line.replaceAll(" +", " "))
        .containsExactly(
            "accepted pager critical HTTP 200",
            "failed chat warning HTTP 403",
            "failed dead critical the connection failed (ConnectException)");
    assertThat(receiver.requests().get(0).headers().getFirst("X-Key")).isEqualTo("k");
    assertThat(EventSchemas.check(receiver.requests().get(1).body()).at("/data/rule").asText())
        .isEqualTo("test-alert");
  }

  @Test
  void aDeadMansSwitchGetsATestAlertOnlyByName() throws IOException {
    String alerts =
        """
        alerts:
          watchdog: {webhooks: switch}
          webhooks: [{name: switch, url: "%s", severities: []}]
        """;
    Files.writeString(config, lake.yaml() + alerts.formatted(receiver.url("/switch")));
    assertThat(Invocation.of("test-alert", "-c", config).out()).startsWith("skipped");
    Invocation.of("test-alert", "switch", "-c", config).succeeded();
    assertThat(receiver.accepted("/switch")).hasSize(1);
  }

  @Test
  void aSchedulerIsCheckedAndGetsATestAlertOnlyByName() throws IOException {
    String alerts = "alerts: {webhooks: [{name: jobs, url: '%s', events: maintenance}]}";
    Files.writeString(config, lake.yaml() + alerts.formatted(receiver.url("/jobs")));
    assertThat(Invocation.of("check", "-c", config).out()).contains("ok       webhook jobs");
    assertThat(Invocation.of("test-alert", "-c", config).out()).contains("name it to send");
    assertThat(receiver.requests()).isEmpty();

    Invocation.of("test-alert", "jobs", "-c", config).succeeded();
    assertThat(receiver.accepted("/jobs"))
        .map(body -> EventJson.tree(body).at("/data/rule").asText())
        .containsExactly("test-alert");
  }

  @Test
  void aTestAlertAboutATableIsRoutedAsItsOwnWouldBe() {
    Invocation.of("test-alert", "pager", "-c", config, "--table", "lake.sales.orders").succeeded();
    assertThat(receiver.accepted("/pager"))
        .map(body -> EventJson.tree(body).at("/0/labels/owner").asText())
        .containsExactly("sales");

    Invocation filtered =
        Invocation.of("test-alert", "chat", "-c", config, "--table", "lake.sales.orders");
    assertThat(filtered.out()).startsWith("skipped");
    assertThat(filtered.exitCode()).isEqualTo(1);
    assertThat(Invocation.of("test-alert", "pagre", "-c", config).err())
        .contains("Did you mean pager?");
  }
}
