package dev.bergwatch.cli.options;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --json} and {@code --limit} options of a command whose result is a list. */
public final class ListOptions {
  @Option(names = "--json", description = "Print one JSON object, for scripts.")
  private boolean json;

  @Option(names = "--limit", paramLabel = "N", description = "Print at most N items; 0 is all.")
  private @Nullable Integer limit;

  public boolean json() {
    return json;
  }

  /**
   * The most items to print.
   *
   * @param otherwise the command's own default; 0 is all
   */
  public int limit(int otherwise) {
    int chosen = limit == null ? otherwise : limit;
    if (chosen < 0) {
      throw CommandFailure.usage("--limit cannot be negative.", "Use --limit 0 for all items.");
    }
    return chosen == 0 ? Integer.MAX_VALUE : chosen;
  }

  /** Under a table: says that it was cut short, if it was. */
  public void noteTruncation(Terminal terminal, long shown, long total) {
    if (shown < total) {
      terminal.note(
          "Showing %s of %s. Use --limit 0 for all."
              .formatted(Text.number(shown), Text.number(total)));
    }
  }
}
