/**
 * Typed reading of YAML that collects every problem with its line. Also the sections that several
 * feeds need.
 */
@Internal
@NullMarked
package dev.bergwatch.analysis.settings;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
