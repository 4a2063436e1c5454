package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Happening;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;

/** Routine commits stay plain, so that the other changes stand out. */
final class Colours {
  private Colours() {}

  static TextTable.Cell of(Happening change) {
    Style style =
        switch (change.topic()) {
          case APPEND, OVERWRITE, REWRITE -> Style.PLAIN;
          case SCHEMA, LAYOUT -> Style.MAGENTA;
          case PROPERTY -> Style.CYAN;
          case REF -> Style.YELLOW;
          case EXPIRY, OTHER -> Style.DIM;
        };
    return new TextTable.Cell(style, change.description());
  }
}
