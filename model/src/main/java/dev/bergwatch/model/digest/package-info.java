/** The little that is remembered of a table, and the differences between two such memories. */
@Internal
@NullMarked
package dev.bergwatch.model.digest;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
