/**
 * The primitives of stored state. What they write is frozen: checkpoints of every release hold it.
 */
@Internal
@NullMarked
package dev.bergwatch.connectors.state;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
