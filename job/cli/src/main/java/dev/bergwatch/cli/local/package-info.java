/** Running the job inside this process. */
@Internal
@NullMarked
package dev.bergwatch.cli.local;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
