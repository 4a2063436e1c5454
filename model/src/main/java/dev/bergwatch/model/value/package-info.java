/** The text of bounds and partition values, and the columns that they belong to. */
@Internal
@NullMarked
package dev.bergwatch.model.value;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
