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

  /** One value. A figure is aligned to the right, and a page can sort by the order. */
  public record Cell(
      String heading, boolean figure, @Nullable Object value, @Nullable Long order) {}

  public Row left(String heading, @Nullable Object value) {
    cells.add(new Cell(heading, false, value, null));
    return this;
  }

  public Row right(String heading, @Nullable Object value) {
    return ordered(heading, value, null);
  }

  /** A figure that shows the given number in some form. */
  public Row ordered(String heading, @Nullable Object value, @Nullable Long order) {
    cells.add(new Cell(heading, true, value, order));
    return this;
  }

  public Row number(String heading, @Nullable Long value) {
    return ordered(heading, value == null ? null : Text.number(value), value);
  }

  public Row size(String heading, @Nullable Number bytes) {
    Long order = bytes == null ? null : bytes.longValue();
    return ordered(heading, order == null ? null : Text.size(order), order);
  }

  public List<Cell> cells() {
    return cells;
  }
}
