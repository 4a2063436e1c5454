package dev.bergwatch.model.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventScopeTest {
  private static final EventScope SCOPE =
      new EventScope("table-1", "lake", "sales.orders", "uuid", "v2.metadata.json", 1000, "step");
  private static final PropertyChange CHANGE =
      new PropertyChange("gc.enabled", PropertyChange.Kind.ADDED, null, "false", false);

  /** Consumers deduplicate by id across upgrades. These literals must never be updated. */
  @Test
  void theEnvelopeAndItsIdAreFrozen() {
    assertThat(SCOPE.event(EventType.PROPERTY_CHANGED, CHANGE, "gc.enabled"))
        .hasToString(
            """
            {"specversion":"1.0","id":"fa0d1dec0fd831ff2c5faecd6a75dc47","source":"/bergwatch/lake",\
            "type":"bergwatch.property.changed","subject":"sales.orders",\
            "time":"1970-01-01T00:00:01.000Z","data":{"table_uuid":"uuid",\
            "metadata_file":"v2.metadata.json","key":"gc.enabled","change":"added","old":null,\
            "new":"false","masked":false}}""");
    assertThat(Fingerprint.of("é", null, 7L)).hasToString("cf14f841b674f9aa2229fba1866a71f4");
    assertThat(new Fingerprint(1, -1).item(2)).hasToString("00000000000000010000000000000001");
  }

  @Test
  void anIdFollowsWhatHappenedAndNotWhatTheTableIsCalled() {
    EventScope renamed =
        new EventScope("table-1", "lake", "sales.sold", "uuid", "v2.metadata.json", 2000, "step");
    assertThat(renamed.id(EventType.REF_CHANGED, "a"))
        .isEqualTo(SCOPE.id(EventType.REF_CHANGED, "a"));
    assertThat(
            List.of(
                SCOPE.id(EventType.REF_CHANGED, "ab", "c"),
                SCOPE.id(EventType.REF_CHANGED, "a", "bc"),
                SCOPE.id(EventType.REF_CHANGED, "abc", ""),
                SCOPE.id(EventType.REF_CHANGED, "abc", null),
                SCOPE.id(EventType.PROPERTY_CHANGED, "ab", "c")))
        .doesNotHaveDuplicates();
  }

  @Test
  void usersTextSurvivesTheRoundTripOnOneLine() {
    String text = "a \"b\" \\ /%s\n\u001b[0m é 🧊";
    Event event =
        new EventScope("id", text, text, null, text, 1000, "step")
            .event(EventType.TABLE_FAILED, new TableFailure(text));
    assertThat(event.toString()).doesNotContain("\n", "\u001b");
    assertThat(event.decode())
        .isEqualTo(
            new ChangeEvent(
                event.id(),
                EventType.TABLE_FAILED,
                text,
                text,
                Instant.ofEpochSecond(1),
                null,
                text,
                new TableFailure(text)));
  }

  @Test
  void fieldsOfLaterReleasesAreIgnoredAndTheirTypesNamed() {
    String json = SCOPE.event(EventType.PROPERTY_CHANGED, CHANGE).toString();
    assertThat(parse(json.replace("\"key\"", "\"later\":[1],\"key\"")).data()).isEqualTo(CHANGE);
    assertThatThrownBy(() -> parse(json.replace("property.changed", "later.type")))
        .hasMessageContaining("bergwatch.later.type");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{", "{\"type\":\"bergwatch.heartbeat\"}"})
  void otherTextIsRefused(String json) {
    assertThatThrownBy(() -> parse(json)).isInstanceOf(IllegalArgumentException.class);
  }

  private static ChangeEvent parse(String json) {
    return ChangeEvent.parse(json.getBytes(StandardCharsets.UTF_8));
  }
}
