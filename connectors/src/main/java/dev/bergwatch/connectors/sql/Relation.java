package dev.bergwatch.connectors.sql;

import dev.bergwatch.model.event.ColumnLineage.Transformation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The columns of a table, a join or a query, in order, as far as the SQL tells them. */
record Relation(List<Slot> slots) {
  static final int MAX_WIDTH = 10_000;
  static final Relation EMPTY = new Relation(List.of());

  /** Columns of which nothing is known. */
  static final Relation OPAQUE =
      new Relation(List.of(new Star(List.of(), Set.of(), false, List.of())));

  sealed interface Slot {}

  /** One column. Its name is empty if the SQL gives it none. */
  record Named(String name, Value value) implements Slot {}

  /**
   * Any number of columns, whose names only a schema knows.
   *
   * @param certain whether each is a column of {@code tables} and nothing else
   * @param united the tables whose columns a set operation puts below these
   */
  record Star(List<String> tables, Set<String> except, boolean certain, List<String> united)
      implements Slot {}

  Relation {
    if (slots.size() > MAX_WIDTH) {
      throw new IllegalArgumentException("Too many columns: " + slots.size());
    }
  }

  static Relation table(String name) {
    return new Relation(List.of(new Star(List.of(name), Set.of(), true, List.of())));
  }

  static Relation of(List<String> names, Value each) {
    return new Relation(names.stream().<Slot>map(name -> new Named(name, each)).toList());
  }

  Stream<Named> named() {
    return slots.stream().filter(Named.class::isInstance).map(Named.class::cast);
  }

  Stream<Star> stars() {
    return slots.stream().filter(Star.class::isInstance).map(Star.class::cast);
  }

  Relation plus(Relation right) {
    return new Relation(Stream.concat(slots.stream(), right.slots.stream()).toList());
  }

  Relation without(Collection<String> names) {
    List<Slot> kept = new ArrayList<>();
    for (Slot slot : slots) {
      if (slot instanceof Star star) {
        Set<String> except = new HashSet<>(star.except);
        except.addAll(names);
        kept.add(new Star(star.tables, except, star.certain, star.united));
      } else if (!names.contains(((Named) slot).name)) {
        kept.add(slot);
      }
    }
    return new Relation(kept);
  }

  /** The same names, with no claim about their places or their values. */
  Relation blurred() {
    Relation columns =
        new Relation(
            slots.stream()
                .map(
                    slot ->
                        slot instanceof Named one
                            ? new Named(one.name, one.value.uncertain())
                            : slot)
                .toList());
    return OPAQUE.plus(columns).plus(OPAQUE);
  }

  /** The column at each place, if there are so many. Between two stars, places are not known. */
  List<Optional<Named>> places(int width) {
    int leading = 0;
    int trailing = 0;
    while (leading < slots.size() && slots.get(leading) instanceof Named) {
      leading++;
    }
    while (trailing < slots.size() - leading
        && slots.get(slots.size() - 1 - trailing) instanceof Named) {
      trailing++;
    }
    boolean fits = leading == slots.size() ? leading == width : named().count() <= width;
    List<Optional<Named>> places = new ArrayList<>();
    for (int place = 0; place < width; place++) {
      int slot =
          place < leading ? place : place >= width - trailing ? place - width + slots.size() : -1;
      places.add(fits && slot >= 0 ? Optional.of((Named) slots.get(slot)) : Optional.empty());
    }
    return places;
  }

  /** With new names by place, as in {@code AS t(a, b)}. */
  Relation renamed(List<String> names) {
    if (names.isEmpty()) {
      return this;
    }
    List<Value> values = values(names.size());
    List<Slot> renamed = new ArrayList<>();
    for (int place = 0; place < names.size(); place++) {
      renamed.add(new Named(names.get(place), values.get(place)));
    }
    return new Relation(renamed);
  }

  /** A set operation pairs columns by place, and keeps the names of this side. */
  Relation united(Relation below) {
    boolean placed = stars().findAny().isEmpty();
    List<Value> values = below.values(slots.size());
    List<String> tables =
        below
            .stars()
            .flatMap(star -> Stream.concat(star.tables.stream(), star.united.stream()))
            .toList();
    List<Slot> united = new ArrayList<>();
    for (Slot slot : slots) {
      if (slot instanceof Named one) {
        Value other = placed ? values.get(united.size()) : Value.UNKNOWN;
        united.add(
            new Named(
                one.name, Value.combined(Transformation.IDENTITY, List.of(one.value, other))));
      } else if (slot instanceof Star star) {
        List<String> all = Stream.concat(star.united.stream(), tables.stream()).distinct().toList();
        united.add(new Star(star.tables, star.except, false, all));
      }
    }
    return new Relation(united);
  }

  private List<Value> values(int width) {
    return places(width).stream()
        .map(place -> place.map(Named::value).orElse(Value.UNKNOWN))
        .toList();
  }
}
