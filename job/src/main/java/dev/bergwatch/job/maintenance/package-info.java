/** The maintenance operator and its serializer, whose class name is in savepoints. */
@Internal
@NullMarked
package dev.bergwatch.job.maintenance;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
