/** What a view's SQL reads, found without an engine and without the inputs' schemas. */
@Internal
@NullMarked
package dev.bergwatch.connectors.sql;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
