/** What passes between the enumerator and the readers: splits and messages. */
@Internal
@NullMarked
package dev.bergwatch.connectors.source.split;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
