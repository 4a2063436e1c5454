/** Who made a version: claims held against the log, and the alerts that wait for the answer. */
@Internal
@NullMarked
package dev.bergwatch.analysis.authors;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
