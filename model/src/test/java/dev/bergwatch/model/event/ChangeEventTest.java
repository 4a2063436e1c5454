package dev.bergwatch.model.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ChangeEventTest {
  private static final String EVENT =
      """
      {"id": "1", "type": "bergwatch.schema.changed", "source": "/bergwatch/lake", "subject": "db.t",
       "time": "2026-01-01T00:00:00.000Z",
       "data": {"breaking": true, "changes": [{"change": "dropped", "path": "amount"}]}}""";

  @Test
  void unknownFieldsAreIgnored() {
    byte[] later = bytes(EVENT.replace("\"breaking\"", "\"colour\": \"red\", \"breaking\""));

    assertThat(ChangeEvent.tryParse(later)).contains(ChangeEvent.parse(bytes(EVENT)));
  }

  @Test
  void aValueOfAnyLengthIsReadBack() {
    String path = "x".repeat(20_000_001);
    ChangeEvent event = ChangeEvent.parse(bytes(EVENT.replace("amount", path)));
    assertThat(event.data(SchemaChange.class).changes().get(0).path().length())
        .isEqualTo(path.length());
  }

  static Stream<String> ofALaterRelease() {
    return Stream.of(
        EVENT.replace("schema.changed", "index.changed"), EVENT.replace("dropped", "encrypted"));
  }

  @ParameterizedTest
  @MethodSource("ofALaterRelease")
  void onlyTryParsePassesOverAnUnknownTypeOrValue(String event) {
    assertThat(ChangeEvent.tryParse(bytes(event))).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> ChangeEvent.parse(bytes(event)));
  }

  static Stream<String> malformed() {
    return Stream.of(
        "",
        "{}",
        "not JSON",
        EVENT.substring(0, 80),
        EVENT.replace("bergwatch.schema.changed", "com.example.order"),
        EVENT.replace("\"subject\"", "\"other\""),
        EVENT.replace("2026-01-01", "soon"),
        EVENT.replace("true", "\"perhaps\""),
        EVENT.replace("\"dropped\"", "{}"));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void malformedInputIsAnErrorForBoth(String input) {
    assertThatIllegalArgumentException().isThrownBy(() -> ChangeEvent.tryParse(bytes(input)));
    assertThatIllegalArgumentException().isThrownBy(() -> ChangeEvent.parse(bytes(input)));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
