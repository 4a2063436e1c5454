/**
 * Commands to the running job: their form, the ways they travel, and what the job makes of them.
 */
@Internal
@NullMarked
package dev.bergwatch.connectors.control;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
