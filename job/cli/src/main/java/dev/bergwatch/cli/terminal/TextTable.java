package dev.bergwatch.cli.terminal;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal.Style;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Aligned columns for people. Cells are made {@linkplain Text#safe safe}; null reads {@code -}. */
public final class TextTable {
  // One long value should not push every other row's later columns off the screen.
  private static final int WIDEST_PADDING = 100;

  private final List<String> headings;
  private final Set<String> rightAligned = new HashSet<>();
  private final List<List<Cell>> rows = new ArrayList<>();

  /** A cell with a look of its own. */
  public record Cell(Style style, String text) {}

  public TextTable(String... headings) {
    this.headings = List.of(headings);
  }

  /** Names, by heading, the columns that hold figures. */
  public TextTable alignRight(String... columns) {
    rightAligned.addAll(List.of(columns));
    return this;
  }

  /** One value or {@link Cell} per heading. */
  public TextTable row(@Nullable Object... values) {
    if (values.length != headings.size()) {
      throw new IllegalArgumentException(values.length + " cells under " + headings);
    }
    List<Cell> row = new ArrayList<>();
    for (Object value : values) {
      row.add(
          value instanceof Cell cell
              ? new Cell(cell.style(), Text.safe(cell.text()))
              : new Cell(Style.PLAIN, value == null ? "-" : Text.safe(value.toString())));
    }
    rows.add(row);
    return this;
  }

  public int size() {
    return rows.size();
  }

  /** Prints the rows, under the headings unless all of those are empty. */
  public void print(Terminal terminal) {
    List<List<Cell>> lines = new ArrayList<>(rows);
    if (headings.stream().anyMatch(heading -> !heading.isEmpty())) {
      lines.add(0, headings.stream().map(heading -> new Cell(Style.BOLD, heading)).toList());
    }
    int[] widths = new int[headings.size()];
    for (List<Cell> line : lines) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, Text.width(line.get(i).text())));
      }
    }
    for (List<Cell> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        Cell cell = line.get(i);
        String padding = " ".repeat(Math.max(0, widths[i] - Text.width(cell.text())));
        String painted = terminal.paint(cell.style(), cell.text());
        text.append(rightAligned.contains(headings.get(i)) ? padding + painted : painted + padding)
            .append("  ");
      }
      terminal.println(text.toString().stripTrailing());
    }
  }
}
