package dev.bergwatch.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.model.event.EventJson;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTest {
  private static final String HOSTILE = "a\u001b[2J\u009b\u007f\u202e\n\"é";

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Terminal terminal = new Terminal(out, err, false, false);

  @Test
  void controlCharactersAreSpelledOutEverywhere() {
    Terminal screen = new Terminal(out, err, true, true);
    screen.println(screen.paint(Style.RED, HOSTILE));
    screen.note(HOSTILE);

    String spelled = "a\\u001b[2J\\u009b\\u007f\\u202e\\n\"é";
    assertThat(out.toString(StandardCharsets.UTF_8))
        .isEqualTo("\u001b[31m" + spelled + "\u001b[0m\n");
    assertThat(err.toString(StandardCharsets.UTF_8)).isEqualTo(spelled + "\n");
  }

  @Test
  void jsonOnAScreenIsHarmlessAndStillTheSameJson() {
    Terminal screen = new Terminal(out, err, true, true);
    screen.printJson(EventJson.bytes(HOSTILE));
    screen.flush();

    assertThat(out.toString(StandardCharsets.UTF_8)).doesNotContain("\u009b", "\u202e");
    assertThat(EventJson.tree(out.toByteArray()).asText()).isEqualTo(HOSTILE);
  }

  @Test
  void tablesLineUpByWhatIsSeen() {
    TextTable table = new TextTable();
    table.newRow().left("NAME", "注文").size("SIZE", 1536).left("NOTE", null);
    table.newRow().left("NAME", "a\tb").size("SIZE", 1_048_575).left("NOTE", "x");
    table.newRow().left("NAME", "orders").size("SIZE", 7).left("NOTE", "");
    table.print(terminal);

    assertThat(printed())
        .isEqualTo(
            """
        NAME       SIZE  NOTE
        注文    1.5 KiB  -
        a\\tb    1.0 MiB  x
        orders      7 B
        """);
  }

  @ParameterizedTest
  @CsvSource({"0,2,0", "1,2,1", "2,2,2", "3,2,2"})
  void aJsonListStatesWhatItLeftOut(int items, int limit, int returned) {
    record Item(int rowCount) {}
    new JsonList(terminal, "test", limit)
        .addAll(IntStream.range(0, items).mapToObj(Item::new).toList())
        .field("table", HOSTILE)
        .finish();

    JsonNode list = EventJson.tree(printed());
    assertThat(list.get("$schema").asText()).isEqualTo("bergwatch/v1/test");
    assertThat(list.get("items").findValues("row_count")).hasSize(returned);
    assertThat(list.get("table").asText()).isEqualTo(HOSTILE);
    assertThat(list.get("total").asInt()).isEqualTo(items);
    assertThat(list.get("returned").asInt()).isEqualTo(returned);
    assertThat(list.get("truncated").asBoolean()).isEqualTo(items > limit);
  }

  @Test
  void progressAppearsOnStderrOnlyOnceWorkIsLong() {
    await()
        .until(
            () -> {
              terminal.progress(() -> "half way");
              return err.size() > 0;
            });
    terminal.progress(() -> "too soon after");

    assertThat(err.toString(StandardCharsets.UTF_8)).isEqualTo("half way\n");
    assertThat(printed()).isEmpty();
  }

  @Test
  void noColorWinsOverForceColor() {
    assertThat(Terminal.system(Map.of()).coloured()).isFalse();
    assertThat(Terminal.system(Map.of("FORCE_COLOR", "1")).coloured()).isTrue();
    assertThat(Terminal.system(Map.of("FORCE_COLOR", "1", "NO_COLOR", "1")).coloured()).isFalse();
  }

  private String printed() {
    terminal.flush();
    return out.toString(StandardCharsets.UTF_8);
  }
}
