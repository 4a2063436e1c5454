/** What reads what, and which views a change breaks. */
@Internal
@NullMarked
package dev.bergwatch.analysis.dependencies;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
