package dev.bergwatch.connectors.sql;

import dev.bergwatch.connectors.sql.Relation.Named;
import dev.bergwatch.connectors.sql.Relation.Star;
import dev.bergwatch.model.event.ColumnRead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What names mean at one place in a query.
 *
 * @param columns what a name with no qualifier, and a star, can mean at this level
 * @param aliases whether those are a select list's own names
 */
record Scope(
    @Nullable Scope outer,
    Relation columns,
    List<Source> sources,
    boolean aliases,
    Map<String, Relation> ctes) {
  static final Scope EMPTY = new Scope(null, Relation.EMPTY, List.of(), false, Map.of());

  /** An item of FROM. A column may name it by any ending of its qualifier. */
  record Source(List<String> qualifier, Relation relation) {
    boolean answersTo(List<String> prefix) {
      int extra = qualifier.size() - prefix.size();
      return extra >= 0 && qualifier.subList(extra, qualifier.size()).equals(prefix);
    }
  }

  Scope with(Relation columns, List<Source> sources) {
    return new Scope(this, columns, sources, false, Map.of());
  }

  Scope withAliases(List<Named> names) {
    return new Scope(this, new Relation(List.copyOf(names)), List.of(), true, Map.of());
  }

  Scope withCte(String name, Relation relation) {
    return new Scope(this, Relation.EMPTY, List.of(), false, Map.of(name, relation));
  }

  /** In an aggregate's arguments, a name is a column before it is an alias. */
  Scope withoutAliases() {
    return aliases && outer != null ? outer : this;
  }

  Optional<Relation> cte(String name) {
    return levels().stream().flatMap(level -> Stream.ofNullable(level.ctes.get(name))).findFirst();
  }

  /** What {@code prefix.*} stands for, if the prefix names an item of FROM. */
  Optional<Relation> source(List<String> prefix) {
    return levels().stream().flatMap(level -> level.ownSource(prefix).stream()).findFirst();
  }

  /** Resolves a column, and records what that reads. */
  Value read(List<String> path, Findings findings) {
    List<Scope> levels = levels();
    findings.spend(levels.stream().mapToInt(level -> 1 + level.columns.slots().size()).sum());
    for (Scope level : levels) {
      for (int length = path.size() - 1; length > 0; length--) {
        Optional<Relation> source = level.ownSource(path.subList(0, length));
        if (source.isPresent()) {
          return read(List.of(source.get()), path.subList(length, path.size()), findings);
        }
      }
      if (!level.aliases && level.columns.named().anyMatch(one -> one.name().equals(path.get(0)))) {
        break;
      }
    }
    return read(levels.stream().map(Scope::columns).toList(), path, findings);
  }

  /** Resolves a column that has no qualifier, among relations from the innermost outwards. */
  static Value read(List<Relation> levels, List<String> path, Findings findings) {
    String name = path.get(0);
    List<Star> stars = new ArrayList<>();
    List<Named> matches = List.of();
    for (Relation level : levels) {
      matches = level.named().filter(one -> one.name().equals(name)).toList();
      if (!matches.isEmpty()) {
        break;
      }
      level.stars().filter(star -> !star.except().contains(name)).forEach(stars::add);
    }
    List<String> candidates =
        stars.stream().flatMap(star -> star.tables().stream()).distinct().toList();
    ColumnRead column = new ColumnRead(String.join(".", path), candidates);
    findings.read(column);
    stars.stream()
        .flatMap(star -> star.united().stream())
        .forEach(table -> findings.read(new ColumnRead(column.column(), List.of(table))));
    if (matches.isEmpty()) {
      boolean certain = !candidates.isEmpty() && stars.stream().allMatch(Star::certain);
      return certain ? Value.of(column) : Value.of(column).uncertain();
    }
    Value value = matches.get(0).value().field(path.subList(1, path.size()));
    findings.spend(value.sources().size());
    if (path.size() > 1) {
      value.sources().forEach(findings::read);
    }
    // A table further in may have a column of this name too, and would win.
    return stars.isEmpty() && matches.size() == 1 ? value : value.uncertain();
  }

  private Optional<Relation> ownSource(List<String> prefix) {
    return sources.stream()
        .filter(source -> source.answersTo(prefix))
        .map(Source::relation)
        .reduce(Relation::plus);
  }

  private List<Scope> levels() {
    List<Scope> levels = new ArrayList<>();
    for (Scope level = this; level != null; level = level.outer) {
      levels.add(level);
    }
    return levels;
  }
}
