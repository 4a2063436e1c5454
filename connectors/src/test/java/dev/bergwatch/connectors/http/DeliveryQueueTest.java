package dev.bergwatch.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryQueueTest {
  private final Receiver receiver = new Receiver();
  private final DeliveryCounters counters = new DeliveryCounters();

  @AfterEach
  void stop() {
    receiver.close();
  }

  @Test
  void retriesInOrder() {
    receiver.answerNext(503, 200, 429);
    try (DeliveryQueue queue = queue(3, Duration.ofSeconds(10))) {
      Stream.of("1", "2", "3").forEach(text -> queue.add(bytes(text)));
      await().until(() -> queue.size() == 0);
    }
    assertThat(receiver.requests())
        .extracting(Receiver.Request::body)
        .containsExactly("1", "1", "2", "2", "3");
    assertThat(counters.delivered().getCount()).isEqualTo(3);
    assertThat(counters.failures().getCount()).isEqualTo(2);
    assertThat(counters.dropped().getCount()).isZero();
  }

  @Test
  void givesUpAfterItsAttemptsAndAtOnceOnARefusalOrRedirect() {
    receiver.answerNext(500, 500, 400, 307);
    try (DeliveryQueue queue = queue(2, Duration.ofSeconds(10))) {
      Stream.of("1", "2", "3", "4").forEach(text -> queue.add(bytes(text)));
      await().until(() -> queue.size() == 0);
    }
    assertThat(receiver.requests())
        .extracting(Receiver.Request::body)
        .containsExactly("1", "1", "2", "3", "4");
    assertThat(counters.dropped().getCount()).isEqualTo(3);
  }

  @Test
  void theNextMessageWaitsForTheSpacing() throws InterruptedException {
    Endpoint spaced =
        new Endpoint("test", receiver.url("/"), Map.of(), Duration.ofSeconds(10), 1)
            .spaced(Duration.ofHours(1));
    try (DeliveryQueue queue = new DeliveryQueue(spaced, message -> message, counters)) {
      Stream.of("1", "2").forEach(text -> queue.add(bytes(text)));
      await().until(() -> queue.size() == 1);
      queue.awaitDelivery(
          System.nanoTime() + Duration.ofHours(1).toNanos(), Duration.ofMillis(500));
      assertThat(queue.undelivered()).containsExactly(bytes("2"));
    }
  }

  @Test
  void aSilentEndpointTimesOut() {
    receiver.hang();
    try (DeliveryQueue queue = queue(1, Duration.ofMillis(100))) {
      queue.add(bytes("1"));
      await().until(() -> counters.dropped().getCount() == 1);
    }
    assertThat(counters.delivered().getCount()).isZero();
  }

  @Test
  void aFullQueueDropsItsOldestAndNobodyWaitsForIt() throws InterruptedException {
    receiver.hang();
    try (DeliveryQueue queue = queue(1, Duration.ofHours(1))) {
      queue.add(bytes("in flight"));
      await().until(() -> !receiver.requests().isEmpty());
      IntStream.range(0, DeliveryQueue.MAX_MESSAGES + 5).forEach(i -> queue.add(bytes("" + i)));
      queue.awaitDelivery(System.nanoTime() + Duration.ofHours(1).toNanos(), Duration.ofMillis(10));

      assertThat(queue.undelivered())
          .hasSize(DeliveryQueue.MAX_MESSAGES + 1)
          .startsWith(bytes("in flight"), bytes("5"));
      assertThat(counters.dropped().getCount()).isEqualTo(5);

      IntStream.range(0, 20).forEach(i -> queue.add(new byte[1 << 20]));
      assertThat(queue.size()).isEqualTo(1 + (DeliveryQueue.MAX_BYTES >> 20));
    }
  }

  @Test
  void secretsAreReadForEachRequestAndNeverRepeated(@TempDir Path folder) throws Exception {
    Path url = Files.writeString(folder.resolve("url"), receiver.url("/hook/canary") + "\n");
    Path token = Files.writeString(folder.resolve("token"), "first");
    Endpoint endpoint =
        new Endpoint(
            "chat",
            "${file:" + url + "}",
            Map.of("Authorization", "Bearer ${file:" + token + "}"),
            Duration.ofSeconds(10),
            1);
    Poster poster = new Poster(endpoint);

    assertThat(poster.post(bytes("1"))).returns(true, Poster.Answer::accepted);
    Files.writeString(token, "second");
    assertThat(poster.post(bytes("2"))).returns(true, Poster.Answer::accepted);
    assertThat(receiver.requests())
        .extracting(request -> request.headers().getFirst("Authorization"))
        .containsExactly("Bearer first", "Bearer second");

    Files.writeString(token, "a\ncanary");
    assertThat(poster.post(bytes("3")).words()).contains("Authorization").doesNotContain("canary");
    Files.writeString(url, receiver.url("/a canary"));
    assertThat(poster.post(bytes("4")).words()).contains("expected a URL").doesNotContain("canary");
    assertThat(endpoint).hasToString("chat");
  }

  @Test
  void readsTheFirstStoredFormat() throws IOException {
    Undelivered entry =
        Undelivered.SERIALIZER.deserialize(1, HexFormat.of().parseHex("05636861747b7d"));
    assertThat(entry.endpoint()).isEqualTo("chat");
    assertThat(entry.message()).isEqualTo(bytes("{}"));
    assertThatThrownBy(() -> Undelivered.SERIALIZER.deserialize(2, new byte[0]))
        .hasMessageContaining("format 2");
  }

  private DeliveryQueue queue(int attempts, Duration timeout) {
    return new DeliveryQueue(
        new Endpoint("test", receiver.url("/"), Map.of(), timeout, attempts),
        UnaryOperator.identity(),
        counters);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
