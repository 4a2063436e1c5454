/** Values and changes as people read them. */
@Internal
@NullMarked
package dev.bergwatch.analysis.text;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
