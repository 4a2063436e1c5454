/** Typed reading of YAML that collects every problem with its line. It knows no setting by name. */
@Internal
@NullMarked
package dev.bergwatch.job.settings;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
