package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command's items, as a table for people or as a JSON list, cut at the limit either way. */
final class ItemPrinter<T> {
  /** Scripts get everything unless they ask otherwise; a screen gets this many. */
  private static final int DEFAULT_ROWS = 100;

  private final Terminal terminal;
  private final ListOptions options;
  private final int limit;
  private final JsonList json;
  private final TextTable table = new TextTable();
  private final BiConsumer<TextTable, T> addRow;
  private long shown;
  private long total;

  ItemPrinter(
      Terminal terminal, ListOptions options, String command, BiConsumer<TextTable, T> addRow) {
    this.terminal = terminal;
    this.options = options;
    this.limit = limit(options);
    this.json = new JsonList(terminal, command, limit);
    this.addRow = addRow;
  }

  static int limit(ListOptions options) {
    return options.limit(options.json() ? 0 : DEFAULT_ROWS);
  }

  /** Past the limit, the item is counted without being built. */
  void add(Supplier<T> item) {
    if (shown == limit) {
      skip(1);
      return;
    }
    shown++;
    total++;
    if (options.json()) {
      json.add(item.get());
    } else {
      addRow.accept(table, item.get());
    }
  }

  ItemPrinter<T> addAll(Iterable<T> items) {
    items.forEach(item -> add(() -> item));
    return this;
  }

  ItemPrinter<T> skip(long items) {
    total += items;
    json.skip(items);
    return this;
  }

  /** For scripts only. */
  ItemPrinter<T> field(String name, @Nullable Object value) {
    json.field(name, value);
    return this;
  }

  /** For people only: a line above the table. */
  ItemPrinter<T> title(String line) {
    if (!options.json()) {
      terminal.println(terminal.paint(Style.DIM, line));
    }
    return this;
  }

  /** The closing lines, which stand under the table, are for people only. A null is left out. */
  void finish(@Nullable String... closing) {
    if (options.json()) {
      json.finish();
      return;
    }
    table.print(terminal);
    List<String> lines = Stream.of(closing).filter(Objects::nonNull).toList();
    if (shown > 0 && !lines.isEmpty()) {
      terminal.println("");
    }
    lines.forEach(line -> terminal.println(Text.safe(line)));
    options.noteTruncation(terminal, shown, total);
  }
}
