import dev.bergwatch.cli.command.Bergwatch;
import dev.bergwatch.cli.terminal.Terminal;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Runs many command lines in one JVM: a line of tab-separated arguments in, its output out. */
class Batch {
  public static void main(String[] args) {
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(
            line -> {
              Terminal terminal = new Terminal(System.out, System.err, false, false);
              System.out.println("\0" + Bergwatch.run(terminal, line.split("\t")));
              System.out.flush();
            });
    System.exit(0);
  }
}
