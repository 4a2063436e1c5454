/** Follows Iceberg views: their versions, their names and what they read. */
@Internal
@NullMarked
package dev.bergwatch.connectors.view;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
