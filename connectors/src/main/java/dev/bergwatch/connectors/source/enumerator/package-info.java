/** The enumerator: it lists catalogs, and tells readers of new, renamed and dropped tables. */
@Internal
@NullMarked
package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
