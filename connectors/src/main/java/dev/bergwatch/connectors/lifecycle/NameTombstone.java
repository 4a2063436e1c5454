package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Predecessor;

/** A name that a table has left, kept so that the next holder can be compared with it. */
record NameTombstone(TableName name, Predecessor holder, int generation) {}
