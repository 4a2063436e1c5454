package dev.bergwatch.model.event;

import java.util.List;

/**
 * What one of a view's columns is computed from.
 *
 * @param name as the view's schema has it
 * @param sources all of them: a column of which only some are known has no lineage
 */
public record ColumnLineage(String name, Transformation transformation, List<ColumnRead> sources) {

  /** OpenLineage's kinds of direct dependence. */
  public enum Transformation {
    IDENTITY,
    TRANSFORMATION,
    AGGREGATION
  }
}
