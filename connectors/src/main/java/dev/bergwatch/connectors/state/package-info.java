/**
 * The primitives of stored state. What they write is frozen: checkpoints of every release hold it.
 */
@NullMarked
package dev.bergwatch.connectors.state;

import org.jspecify.annotations.NullMarked;
