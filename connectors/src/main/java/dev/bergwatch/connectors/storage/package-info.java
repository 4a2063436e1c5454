/** Read-only access to a table's files, and the words for what goes wrong with it. */
@Internal
@NullMarked
package dev.bergwatch.connectors.storage;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
