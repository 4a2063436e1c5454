package dev.bergwatch.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaSettingsTest {
  @TempDir Path folder;

  @Test
  void referencesAreResolvedByTheClientAndNotBefore() throws IOException {
    Path secret = Files.writeString(folder.resolve("odd:name"), "s3cr3t-value\n");
    String jaas = "Module required password=\"%s\";";
    Properties properties =
        with(Map.of(
                "sasl.jaas.config",
                jaas.formatted("${file:" + secret + "}"),
                "client.id",
                "${env:PATH}"))
            .clientProperties();

    AdminClientConfig client = new AdminClientConfig(properties);

    assertThat(properties.toString()).doesNotContain("s3cr3t-value");
    assertThat(client.getPassword("sasl.jaas.config").value())
        .isEqualTo(jaas.formatted("s3cr3t-value"));
    assertThat(client.getString("client.id")).isEqualTo(System.getenv("PATH"));
  }

  @Test
  void theUsersOwnProvidersStillWork() throws IOException {
    Path file = Files.writeString(folder.resolve("client.properties"), "name=from-theirs");
    KafkaSettings settings =
        with(
            Map.of(
                "config.providers",
                "theirs",
                "config.providers.theirs.class",
                FileConfigProvider.class.getName(),
                "client.id",
                "${theirs:" + file + ":name} ${env:PATH}"));

    assertThat(new AdminClientConfig(settings.clientProperties()).getString("client.id"))
        .isEqualTo("from-theirs " + System.getenv("PATH"));
  }

  @Test
  void kafkasOwnTimeoutKeyIsTheTransactionTimeout() {
    assertThat(with(Map.of("transaction.timeout.ms", "60000")).transactionTimeout()).hasMinutes(1);
  }

  @Test
  void theUsersProducerSettingsWinOverOurs() {
    KafkaSettings settings =
        with(Map.of("compression.type", "zstd", "max.request.size", "8000000"));

    assertThat(ProducerTuning.propertiesFor(settings, Topic.FILES, 8_000_000))
        .containsEntry("compression.type", "zstd")
        .containsEntry("buffer.memory", "16000000");
    assertThat(ProducerTuning.maxRecordBytes(settings)).isEqualTo(8_000_000);
    assertThat(ProducerTuning.maxRecordBytes(with(Map.of("buffer.memory", "500000"))))
        .isEqualTo(500_000);
  }

  private static KafkaSettings with(Map<String, String> client) {
    return new KafkaSettings(
        client, Delivery.AT_LEAST_ONCE, Duration.ofMinutes(15), "bergwatch", Topics.DEFAULT);
  }
}
