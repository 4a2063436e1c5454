package dev.bergwatch.cli.terminal;

import dev.bergwatch.analysis.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table, on a terminal or in a page. Each value is given with its heading, so that a
 * column is described in one place; a table takes its headings from its first row.
 */
public final class Row {
  private final List<Cell> cells = new ArrayList<>();

  /** One value. A figure is aligned to the right. */
  public record Cell(String heading, boolean figure, @Nullable Object value) {}

  public Row left(String heading, @Nullable Object value) {
    cells.add(new Cell(heading, false, value));
    return this;
  }

  public Row right(String heading, @Nullable Object value) {
    cells.add(new Cell(heading, true, value));
    return this;
  }

  public Row number(String heading, @Nullable Long value) {
    return right(heading, value == null ? null : Text.number(value));
  }

  public Row size(String heading, long bytes) {
    return right(heading, Text.size(bytes));
  }

  public List<Cell> cells() {
    return cells;
  }
}
