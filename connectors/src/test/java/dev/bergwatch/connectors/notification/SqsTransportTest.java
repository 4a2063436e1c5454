package dev.bergwatch.connectors.notification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.testing.SqsServer;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqsTransportTest {
  @Test
  void outlastsAFailureAndDeletesWhatItHandedOver() throws IOException {
    Received received = new Received();
    try (SqsServer sqs = new SqsServer()) {
      sqs.failuresLeft.set(1);
      sqs.visible.addAll(List.of("garbled", "{\"table\": \"db.t\"}"));
      Map<String, String> catalog =
          Map.of(
              "s3.access-key-id",
              "lakekey",
              "s3.secret-access-key",
              "lakesecret",
              "client.region",
              "eu-north-1");
      try (Notifications running = received.start(settings(sqs.url(), catalog), Map.of())) {
        await().until(() -> sqs.longPolls.get() == 3);
      }
      assertThat(received.tables()).containsExactly("db.t");
      assertThat(sqs.inFlight).isEmpty();
      assertThat(sqs.authorization).contains("Credential=lakekey/", "/eu-north-1/sqs/");
      assertThat(received.count("notificationsMalformed")).isOne();
      assertThat(received.count("notificationFailures")).isOne();
      await("the long poll's end")
          .until(
              () ->
                  Thread.getAllStackTraces().keySet().stream()
                      .noneMatch(thread -> thread.getName().contains("notifications-queue")));
    }
  }

  @Test
  void aCheckTakesNoMessageAndExplainsAMissingQueue() throws IOException {
    try (SqsServer sqs = new SqsServer()) {
      sqs.visible.add("{}");
      NotificationSettings sound = settings(sqs.url(), Map.of());
      Notifications.check(sound, sound.sources().get(0));
      assertThat(sqs.visible).hasSize(1);

      NotificationSettings wrong = settings(sqs.url() + "s", Map.of());
      assertThatThrownBy(() -> Notifications.check(wrong, wrong.sources().get(0)))
          .isInstanceOf(SetupException.class)
          .hasMessageStartingWith("Cannot reach the SQS queue: The specified queue does not exist");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sqs.eu-west-1.amazonaws.com, eu-west-1",
    "sqs.cn-north-1.amazonaws.com.cn, cn-north-1",
    "us-gov-west-1.queue.amazonaws.com, us-gov-west-1",
    "vpce-0a-1b.sqs.ap-south-2.vpce.amazonaws.com, ap-south-2",
    "localhost, the-catalogs"
  })
  void theRegionIsTheUrlsIfItHasOne(String host, String region) {
    URI queue = URI.create("https://" + host + "/1/q");
    assertThat(SqsClients.region(queue, Map.of("client.region", "the-catalogs"))).isEqualTo(region);
  }

  private static NotificationSettings settings(String url, Map<String, String> catalog) {
    Source source =
        new Source(
            "queue", new ConfiguredCatalog("lake", catalog), Format.PLAIN, null, url, Map.of());
    return new NotificationSettings(null, List.of(source), null, Masking.DEFAULT);
  }
}
