package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.Footer;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The part of a Parquet file that {@code --column} and {@code --row-group} leave. */
record ChunkSelection(List<Footer.Field> schema, List<Footer.RowGroup> rowGroups) {

  /** A group's name stands for all the columns in it. */
  static ChunkSelection of(Footer footer, List<String> columns, @Nullable Integer rowGroup) {
    List<Footer.RowGroup> groups = footer.rowGroups();
    if (rowGroup != null && (rowGroup < 0 || rowGroup >= groups.size())) {
      throw CommandFailure.usage(
          "There is no row group %d: the file has %d.".formatted(rowGroup, groups.size()),
          "They are numbered from 0.");
    }
    List<String> paths = footer.schema().stream().map(Footer.Field::path).toList();
    for (String column : columns) {
      if (!paths.contains(column)) {
        throw CommandFailure.usage(
            "The file has no column " + column + ".", Spelling.advice(column, paths));
      }
    }
    Predicate<String> chosen =
        path -> columns.isEmpty() || columns.stream().anyMatch(column -> within(path, column));
    return new ChunkSelection(
        footer.schema().stream()
            .filter(
                field ->
                    chosen.test(field.path())
                        || columns.stream().anyMatch(column -> within(column, field.path())))
            .toList(),
        (rowGroup == null ? groups : List.of(groups.get(rowGroup)))
            .stream().map(group -> only(group, chosen)).toList());
  }

  private static Footer.RowGroup only(Footer.RowGroup group, Predicate<String> columns) {
    List<Chunk> kept =
        group.chunks().stream().filter(chunk -> columns.test(chunk.column())).toList();
    return new Footer.RowGroup(group.index(), group.numRows(), kept);
  }

  List<Chunk> chunks() {
    return rowGroups.stream().flatMap(group -> group.chunks().stream()).toList();
  }

  private static boolean within(String path, String group) {
    return path.equals(group) || path.startsWith(group + ".");
  }
}
