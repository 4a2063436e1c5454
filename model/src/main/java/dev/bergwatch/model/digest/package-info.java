/** The little that is remembered of a table, and the differences between two such memories. */
@NullMarked
package dev.bergwatch.model.digest;

import org.jspecify.annotations.NullMarked;
