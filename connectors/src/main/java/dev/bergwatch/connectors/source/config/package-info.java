/** What the enumerator and the readers are given. */
@Internal
@NullMarked
package dev.bergwatch.connectors.source.config;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
