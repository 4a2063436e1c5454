/** The text of bounds and partition values, and the columns that they belong to. */
@NullMarked
package dev.bergwatch.model.value;

import org.jspecify.annotations.NullMarked;
