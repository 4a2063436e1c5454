/** Questions about a table's live files, answered by Iceberg's own planners. Nothing is written. */
@NullMarked
package dev.bergwatch.connectors.scan;

import org.jspecify.annotations.NullMarked;
