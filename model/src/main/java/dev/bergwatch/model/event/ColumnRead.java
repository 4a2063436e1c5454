package dev.bergwatch.model.event;

import java.util.List;

/**
 * A column that a view's SQL names. Without the inputs' schemas, SQL does not always say whose it
 * is.
 *
 * @param column in lower case; a field of a struct is a dotted path
 * @param inputs those it may belong to. It belongs to the first that has such a column.
 */
public record ColumnRead(String column, List<String> inputs) {}
