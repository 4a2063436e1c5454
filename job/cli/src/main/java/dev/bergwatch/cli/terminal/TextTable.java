package dev.bergwatch.cli.terminal;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.Terminal.Styled;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Aligned columns for people. Cells are made {@linkplain Text#safe safe}; null reads {@code -}. */
public final class TextTable {
  // One long value should not push every other row's later columns off the screen.
  private static final int WIDEST_PADDING = 100;

  private final List<Row> rows = new ArrayList<>();

  /** Adds a row for the caller to fill. A value may be {@link Styled}. */
  public Row newRow() {
    Row row = new Row();
    rows.add(row);
    return row;
  }

  /** Adds a row that needs no headings. */
  public TextTable row(@Nullable Object... values) {
    Row row = newRow();
    for (Object value : values) {
      row.left("", value);
    }
    return this;
  }

  /** Prints the rows, under the headings unless all of those are empty. */
  public void print(Terminal terminal) {
    List<Row.Cell> columns = rows.isEmpty() ? List.of() : rows.get(0).cells();
    List<List<Styled>> lines = new ArrayList<>();
    if (columns.stream().anyMatch(column -> !column.heading().isEmpty())) {
      lines.add(columns.stream().map(column -> Style.BOLD.of(column.heading())).toList());
    }
    rows.forEach(row -> lines.add(row.cells().stream().map(TextTable::styled).toList()));
    int[] widths = new int[columns.size()];
    for (List<Styled> line : lines) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, Text.width(line.get(i).text())));
      }
    }
    for (List<Styled> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        Styled cell = line.get(i);
        String padding = " ".repeat(Math.max(0, widths[i] - Text.width(cell.text())));
        String painted = terminal.paint(cell.style(), cell.text());
        text.append(columns.get(i).figure() ? padding + painted : painted + padding).append("  ");
      }
      terminal.println(text.toString().stripTrailing());
    }
  }

  private static Styled styled(Row.Cell cell) {
    return cell.value() instanceof Styled given
        ? given.style().of(Text.safe(given.text()))
        : Style.PLAIN.of(Text.safe(Objects.toString(cell.value(), "-")));
  }
}
