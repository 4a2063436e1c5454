package dev.bergwatch.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.testing.SampleTable;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventLineTest {
  private static final Terminal PLAIN =
      new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false, false);

  @Test
  void aLineageEventNamesItsTableAndItsWriter() {
    List<String> events =
        Invocation.of("replay", SampleTable.named("orders").folder(), "--format", "openlineage")
            .succeeded()
            .lines();

    assertThat(events.stream().map(EventLineTest::render))
        .anyMatch(line -> line.matches("[-\\d: ]+lineage +\\S*orders  COMPLETE by \\S+"));
  }

  @Test
  void anEventOfALaterReleaseShowsItsData() {
    assertThat(
            render(
                """
        {"type":"bergwatch.view.added","source":"/bergwatch/lake","subject":"a.b","time":"2026-01-31T12:00:00.000Z","data":{"x":1}}"""))
        .isEqualTo("2026-01-31 12:00:00  view.added              lake.a.b  {\"x\":1}");
  }

  @Test
  void anAttributionAndAnAlertNameTheActor() {
    assertThat(
            render(
                """
        {"type":"bergwatch.version.attributed","data":{"metadata_file":"s3://b/7-a.metadata.json","actor":"etl","evidence":"nessie_author"}}"""))
        .endsWith("by etl (nessie author): 7-a.metadata.json");
    assertThat(
            render(
                """
        {"type":"bergwatch.alert.raised","data":{"severity":"info","rule":"r","message":"m","actor":"etl"}}"""))
        .endsWith("[info] r, by etl: m");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "not JSON", "[1]", "{\"type\":null,\"time\":7}"})
  void aForeignRecordIsNoFailure(String record) {
    assertThat(render(record)).contains("unknown");
  }

  private static String render(String json) {
    return EventLine.render(PLAIN, json.getBytes(StandardCharsets.UTF_8));
  }
}
