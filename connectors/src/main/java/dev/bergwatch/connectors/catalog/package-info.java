/** Opens catalogs and table folders, lists tables, and finds a table's newest metadata version. */
@Internal
@NullMarked
package dev.bergwatch.connectors.catalog;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
