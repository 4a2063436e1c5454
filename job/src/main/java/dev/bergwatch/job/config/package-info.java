/** What the configuration file holds. Each feed reads its own section. */
@Internal
@NullMarked
package dev.bergwatch.job.config;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
