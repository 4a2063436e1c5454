/** What the pages and the API read from the database. */
@Internal
@NullMarked
package dev.bergwatch.console.query;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
