package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.history.Versions;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says on stderr which versions could not be read, without burying the result. */
final class Warnings {
  private static final int MAX_NAMED = 5;

  private final Terminal terminal;
  private final List<String> lines = new ArrayList<>();
  private long unreadable;

  Warnings(Terminal terminal, Versions versions) {
    this.terminal = terminal;
    if (versions.warning() != null) {
      lines.add(versions.warning());
    }
  }

  void note(VersionRow row) {
    if (row.warning() != null && ++unreadable <= MAX_NAMED) {
      lines.add(
          "Version %s is %s: %s"
              .formatted(Versions.label(row.ref()), row.status().word(), row.warning()));
    }
  }

  List<String> lines() {
    return unreadable <= MAX_NAMED
        ? lines
        : Stream.concat(
                lines.stream(),
                Stream.of(Text.count(unreadable, "version") + " in all could not be read."))
            .toList();
  }

  /** Finishes the listing, with the warnings in it for scripts and after it for people. */
  void finish(ItemPrinter<?> listing, List<String> closing) {
    listing.field("warnings", lines()).finish(closing);
    lines().forEach(terminal::warn);
  }
}
