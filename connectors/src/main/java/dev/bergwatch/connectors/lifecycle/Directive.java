package dev.bergwatch.connectors.lifecycle;

import java.io.Serializable;

/**
 * A decision for the reader that holds a table. It is repeated until acknowledged.
 *
 * @param number counts this table's directives from 1, so that hearing one twice does no harm
 */
public record Directive(String tableId, int number, LifecycleChange change)
    implements Serializable {}
