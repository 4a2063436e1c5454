package dev.bergwatch.connectors.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.model.event.Fingerprint;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackingTest {
  private static final String UUID = "f0dff565-c8e8-4f16-8467-65169fe51807";

  /** What is stored in a form of its own, and near misses of it. */
  private static final List<String> PIECES =
      List.of(
          UUID,
          "F0DFF565-C8E8-4F16-8467-65169FE51807",
          "f0dff565-c8e8-4f16-8467-",
          "00000000-0000-0000-0000-000000000000",
          "0123456789abcdef",
          "9223372036854775807",
          "9223372036854775808",
          "12345678901234567",
          "0",
          "a",
          "-",
          "/",
          "\0",
          "ÿ",
          "größe 🧊",
          "\\\"",
          "{\"id\":",
          "{\"id\":1,\"name\":\"a\",\"required\":true,\"type\":",
          "{\"id\":2,\"name\":\"\",\"required\":false,\"type\":",
          "{\"id\":02,\"name\":\"b\",\"required\":false,\"type\":",
          "{\"id\":999999999,\"name\":\"ü\\\\\",\"required\":false,\"type\":",
          "{\"id\":2147483647,\"name\":\"c\",\"required\":false,\"type\":",
          "{\"id\":3,\"name\":\"a\\\"b\",\"required\":false,\"type\":",
          "\"long\"},",
          "{\"type\":\"struct\",\"fields\":[");

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void anyTextComesBackAsItWas(long seed) throws IOException {
    Random random = new Random(seed);
    for (int round = 0; round < 2_000; round++) {
      String text =
          random
              .ints(random.nextInt(8), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(Collectors.joining());
      byte[] bytes = StateWriter.packed().text(text).schema(text).text(text).toBytes();

      assertThat(
              StateReader.<List<String>>readPacked(
                  bytes, "text", in -> List.of(in.text(), in.schema(), in.text())))
          .containsExactly(text, text, text);
    }
  }

  @Test
  void aHashTakesLittleMoreThanItsBits() {
    String hash = Fingerprint.of(1).toString() + Fingerprint.of(2);

    assertThat(StateWriter.packed().text(hash).toBytes()).hasSizeLessThan(32 + 12);
  }

  @Test
  void damageAnywhereIsRefused() {
    byte[] bytes = StateWriter.packed().text("s3://lake/" + UUID).bits(7).toBytes();
    for (int at = 0; at < bytes.length; at++) {
      byte[] flipped = bytes.clone();
      flipped[at] ^= 1;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(bytes, at))) {
        assertThatThrownBy(
                () -> StateReader.readPacked(damaged, "value", in -> in.text() + in.bits()))
            .hasMessageContaining("The stored value is damaged");
      }
    }
    assertThatThrownBy(() -> StateReader.readPacked(bytes, "value", StateReader::text))
        .hasMessageContaining("8 bytes are left over");
  }

  /** Frozen bytes pin only the parts that they happen to use. */
  @Test
  void theDictionariesNeverChange() {
    assertThat(Fingerprint.of(HexFormat.of().formatHex(Packing.DICTIONARY), PackedSchema.USUAL))
        .hasToString("3033e122bff79ed193890c643c9d6279");
  }
}
