package dev.bergwatch.connectors.sql;

import dev.bergwatch.model.event.ColumnLineage.Transformation;
import dev.bergwatch.model.event.ColumnRead;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What an expression is computed from.
 *
 * @param known false if it may have more sources, or be of another kind
 */
record Value(Set<ColumnRead> sources, Transformation kind, boolean known) {
  static final Value CONSTANT = new Value(Set.of(), Transformation.TRANSFORMATION, true);
  static final Value UNKNOWN = new Value(Set.of(), Transformation.TRANSFORMATION, false);

  static Value of(ColumnRead column) {
    return new Value(Set.of(column), Transformation.IDENTITY, true);
  }

  /** Of the kinds, the one that changes most wins. */
  static Value combined(Transformation atLeast, List<Value> parts) {
    Set<ColumnRead> sources = new LinkedHashSet<>();
    Transformation kind = atLeast;
    boolean known = true;
    for (Value part : parts) {
      sources.addAll(part.sources);
      kind = Collections.max(List.of(kind, part.kind));
      known &= part.known;
    }
    return new Value(sources, kind, known);
  }

  Value uncertain() {
    return new Value(sources, kind, false);
  }

  boolean aggregated() {
    return kind == Transformation.AGGREGATION;
  }

  /** A field of this struct. Of a computed struct, nothing says which source makes which field. */
  Value field(List<String> path) {
    if (path.isEmpty()) {
      return this;
    } else if (kind != Transformation.IDENTITY) {
      return sources.size() > 1 ? uncertain() : this;
    }
    Set<ColumnRead> fields = new LinkedHashSet<>();
    for (ColumnRead source : sources) {
      fields.add(new ColumnRead(source.column() + "." + String.join(".", path), source.inputs()));
    }
    return new Value(fields, kind, known);
  }
}
