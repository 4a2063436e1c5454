package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.history.History;
import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.history.Versions;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads versions for a command, shows how far it has come, and notes those it could not read. */
public final class HistoryReader {
  /** More warnings would bury the result. */
  private static final int MAX_NAMED = 5;

  private final Terminal terminal;
  private final History history;
  private final Versions versions;
  private final List<String> named = new ArrayList<>();
  private int read;
  private int unreadable;

  public HistoryReader(Terminal terminal, History history, Versions versions) {
    this.terminal = terminal;
    this.history = history;
    this.versions = versions;
  }

  /** Sends the rows from one place among the versions up to another. */
  public void read(int from, int to, Consumer<VersionRow> out) {
    Consumer<VersionRow> noted = row -> note(row, to - from);
    history.rows(versions.refs(), from, to, noted.andThen(out));
  }

  /** Finishes the items, with the warnings among them for scripts and after them for people. */
  void finish(ItemPrinter<?> printer, @Nullable String... closing) {
    List<String> warnings = new ArrayList<>(Stream.ofNullable(versions.warning()).toList());
    warnings.addAll(named);
    if (unreadable > MAX_NAMED) {
      warnings.add(Text.count(unreadable, "version") + " in all could not be read.");
    }
    printer.field("warnings", warnings).finish(closing);
    warnings.forEach(terminal::warn);
  }

  private void note(VersionRow row, int of) {
    read++;
    terminal.progress(() -> "Read %s of %s versions".formatted(read, of));
    if (row.warning() != null && ++unreadable <= MAX_NAMED) {
      named.add("Version %s is %s: %s".formatted(row.label(), row.status().word(), row.warning()));
    }
  }
}
