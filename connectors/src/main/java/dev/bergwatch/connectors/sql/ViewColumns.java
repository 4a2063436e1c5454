package dev.bergwatch.connectors.sql;

import dev.bergwatch.connectors.sql.Relation.Named;
import dev.bergwatch.connectors.sql.Relation.Slot;
import dev.bergwatch.connectors.sql.Relation.Star;
import dev.bergwatch.model.event.ColumnLineage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Binds a view's columns to its query's: by place, as engines do, and within stars by name. */
final class ViewColumns {
  private ViewColumns() {}

  /** Also records the reads of the columns that come through a star. */
  static List<ColumnLineage> lineage(Query query, Relation output, Findings findings) {
    int width = query.columns().size();
    List<Optional<Named>> places = output.places(width);
    Relation starred = fromFirstToLastStar(output);
    List<String> unplaced = new ArrayList<>();
    // An engine makes up a column's name from its expression, or from a pivot's literals.
    if (query.queryColumns().size() == width
        && !findings.pivots()
        && starred.named().noneMatch(one -> one.name().isEmpty())) {
      for (int place = 0; place < width; place++) {
        unplaced.add(
            places.get(place).isPresent()
                ? ""
                : query.queryColumns().get(place).toLowerCase(Locale.ROOT));
      }
    }
    List<ColumnLineage> lineage = new ArrayList<>();
    int sources = 0;
    for (int place = 0; place < width; place++) {
      Value value = places.get(place).map(Named::value).orElse(Value.UNKNOWN);
      if (!unplaced.isEmpty() && !unplaced.get(place).isEmpty()) {
        findings.spend(width + starred.slots().size());
        String name = unplaced.get(place);
        value = byName(name, Collections.frequency(unplaced, name), starred, findings);
      }
      if (value.known()
          && !value.sources().isEmpty()
          && sources + value.sources().size() <= Findings.MAX_READS) {
        sources += value.sources().size();
        lineage.add(
            new ColumnLineage(
                query.columns().get(place),
                value.kind(),
                value.sources().stream().sorted(Findings.READ_ORDER).toList()));
      }
    }
    return List.copyOf(lineage);
  }

  private static Value byName(String name, int times, Relation starred, Findings findings) {
    if (times == 1) {
      return Scope.read(List.of(starred), List.of(name), findings);
    }
    // Several tables have this column, so the first that does is not the only one read.
    starred
        .stars()
        .forEach(star -> Scope.read(List.of(new Relation(List.of(star))), List.of(name), findings));
    return Value.UNKNOWN;
  }

  private static Relation fromFirstToLastStar(Relation output) {
    List<Slot> slots = output.slots();
    List<Star> stars = output.stars().toList();
    return stars.isEmpty()
        ? Relation.EMPTY
        : new Relation(
            slots.subList(
                slots.indexOf(stars.get(0)), slots.lastIndexOf(stars.get(stars.size() - 1)) + 1));
  }
}
