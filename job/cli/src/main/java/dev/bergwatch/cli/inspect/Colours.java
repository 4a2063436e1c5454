package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.Terminal.Styled;

/** Routine commits stay plain, so that the other changes stand out. */
final class Colours {
  private Colours() {}

  static Styled of(DescribedChange change) {
    Style style =
        switch (change.category()) {
          case APPEND, OVERWRITE, REWRITE -> Style.PLAIN;
          case SCHEMA, LAYOUT -> Style.MAGENTA;
          case PROPERTY -> Style.CYAN;
          case REF, LIFE -> Style.YELLOW;
          case GAP, UNREADABLE -> Style.RED;
          case EXPIRY, OTHER -> Style.DIM;
        };
    return style.of(change.description());
  }
}
