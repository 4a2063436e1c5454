/** The reader: it polls its tables, and emits what changed. Start at {@code TableSplitState}. */
@Internal
@NullMarked
package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
