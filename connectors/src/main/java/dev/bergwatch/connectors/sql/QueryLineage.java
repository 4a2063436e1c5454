package dev.bergwatch.connectors.sql;

import dev.bergwatch.model.event.ColumnLineage;
import dev.bergwatch.model.event.ColumnRead;
import java.util.List;

/**
 * What a query reads.
 *
 * @param inputs full names, sorted and distinct
 * @param complete false if the query may read more than is listed
 * @param reads the inputs' columns that the query names anywhere
 * @param columns only those of the view's columns whose sources are all known
 */
public record QueryLineage(
    List<String> inputs, boolean complete, List<ColumnRead> reads, List<ColumnLineage> columns) {}
