/** Threads, and what limits their work: back-off, rates and memory. */
@Internal
@NullMarked
package dev.bergwatch.connectors.concurrent;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
