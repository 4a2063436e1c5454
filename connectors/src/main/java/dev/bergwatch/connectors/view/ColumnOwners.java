package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.sql.QueryLineage;
import dev.bergwatch.model.digest.SchemaJson;
import dev.bergwatch.model.event.ColumnLineage;
import dev.bergwatch.model.event.ColumnRead;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Settles, by the inputs' schemas, whose the columns are that SQL leaves open. */
final class ColumnOwners {
  private final InputCatalog catalog;

  /** The top-level names, in lower case, of each input that is known. */
  private final Map<String, Optional<Set<String>>> columns = new HashMap<>();

  private ColumnOwners(InputCatalog catalog) {
    this.catalog = catalog;
  }

  /** The result has lineage only for those columns whose every source has one certain owner. */
  static QueryLineage settle(QueryLineage found, InputCatalog catalog) {
    ColumnOwners owners = new ColumnOwners(catalog);
    return new QueryLineage(
        found.inputs(),
        found.complete(),
        found.reads().stream().map(owners::narrowed).distinct().toList(),
        found.columns().stream()
            .filter(column -> column.sources().stream().allMatch(owners::isCertain))
            .map(
                column ->
                    new ColumnLineage(
                        column.name(),
                        column.transformation(),
                        column.sources().stream().map(owners::narrowed).distinct().toList()))
            .toList());
  }

  /** A column that no input has keeps them all: it may just have been dropped from one. */
  private ColumnRead narrowed(ColumnRead read) {
    List<String> possible = possibleOwners(read);
    return possible.isEmpty() ? read : new ColumnRead(read.column(), possible);
  }

  private boolean isCertain(ColumnRead read) {
    List<String> possible = possibleOwners(read);
    return possible.size() == 1
        && (read.inputs().size() == 1 || columnsOf(possible.get(0)).isPresent());
  }

  private List<String> possibleOwners(ColumnRead read) {
    String topLevel = read.column().replaceFirst("(?s)\\..*", "");
    List<String> possible = new ArrayList<>();
    for (String input : read.inputs()) {
      Set<String> names = columnsOf(input).orElse(null);
      if (names == null) {
        possible.add(input);
      } else if (names.contains(topLevel) || names.contains(read.column())) {
        possible.add(input);
        break;
      }
    }
    return possible;
  }

  private Optional<Set<String>> columnsOf(String input) {
    return columns.computeIfAbsent(
        input,
        name ->
            Optional.ofNullable(catalog.lookUp(name).schema())
                .map(
                    json ->
                        SchemaJson.parse(json).columns().stream()
                            .map(column -> column.name().toLowerCase(Locale.ROOT))
                            .collect(Collectors.toSet())));
  }
}
