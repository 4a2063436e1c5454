package dev.bergwatch.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real SIGTERM, to a process that then blocks for good. */
class StopSignalTest {
  @ParameterizedTest
  @CsvSource({
    "stdout, 1, 'bergwatch: Not saved, by force'",
    "stderr, 1, x",
    "server, 1, 'bergwatch: Not saved, by force'",
    "shutdown-hook, 0, 'bergwatch: Saved, by force'"
  })
  void endsWithItsOutcomeWhateverIsBlocked(String blocked, int exitCode, String said)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            Blocking.class.getName(),
            blocked);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process process = builder.start();
    try {
      assertThat(process.getInputStream().read()).as("it listens").isEqualTo('\n');
      // Process.destroy would close the pipes, and so unblock it.
      process.toHandle().destroy();

      assertThat(process.waitFor()).isEqualTo(exitCode);
      assertThat(new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8))
          .contains(said);
    } finally {
      process.destroyForcibly();
    }
  }

  static final class Blocking {
    private Blocking() {}

    public static void main(String[] arguments) {
      Terminal terminal = Terminal.system(Map.of());
      String moreThanAPipeHolds = "x".repeat(2 << 20);
      CompletableFuture<Void> never = new CompletableFuture<>();
      try (StopSignal stop = StopSignal.listen(Duration.ofMillis(200))) {
        boolean saved = arguments[0].equals("shutdown-hook");
        stop.ifForced(saved ? 0 : 1, saved ? "Saved" : "Not saved");
        terminal.println("");
        terminal.flush();
        switch (arguments[0]) {
          case "stdout" -> terminal.println(moreThanAPipeHolds);
          case "stderr" -> terminal.error(moreThanAPipeHolds);
          case "server" -> never.join();
          default -> Runtime.getRuntime().addShutdownHook(new Thread(never::join));
        }
        stop.requested().join();
      }
      System.exit(3);
    }
  }
}
