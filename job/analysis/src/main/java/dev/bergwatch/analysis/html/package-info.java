/** The charts, the style sheet and the small pieces that reports and the console share. */
@Internal
@NullMarked
package dev.bergwatch.analysis.html;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
