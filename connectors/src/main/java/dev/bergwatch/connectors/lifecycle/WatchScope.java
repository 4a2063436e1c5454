package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableName;
import java.util.function.Predicate;

/**
 * The tables that the configuration covers.
 *
 * @param fingerprint changes with the globs: a table that only new globs match is not a new table
 */
public record WatchScope(String fingerprint, Predicate<TableName> matches) {}
