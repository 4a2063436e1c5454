/** Reads the job's topics into the database. */
@Internal
@NullMarked
package dev.bergwatch.console.ingest;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
