package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandDocsTest {
  @Test
  void everyCommandIsInTheManualAndShowsAnExample() throws IOException {
    List<String> commands = matches("(?m)^  ([a-z]+)  ", Invocation.of("--help").out());

    assertThat(commands)
        .contains("replay")
        .allSatisfy(
            command -> {
              assertThat(page()).contains("`" + command + "`");
              assertThat(Invocation.of(command, "--help").succeeded().out()).contains("Example");
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"check", "run", "status", "tail", "lake", "silence", "inventory", "replay"})
  void theOptionsThatTheManualNamesExist(String command) throws IOException {
    String section = page().substring(page().indexOf("## " + command + "\n")).split("\n## ", -1)[0];

    assertThat(matches("(--[a-z-]+)", Invocation.of(command, "--help").out()))
        .containsAll(matches("(--[a-z][a-z-]+)", section));
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String page() throws IOException {
    return Files.readString(Checkout.resolve("docs/commands.md"));
  }
}
