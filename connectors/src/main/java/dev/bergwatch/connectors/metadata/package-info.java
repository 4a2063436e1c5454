/**
 * The one parser of table metadata, for files and for a catalog's responses. It reads what the spec
 * allows and what other writers write, even where Iceberg's Java parser objects.
 */
@Internal
@NullMarked
package dev.bergwatch.connectors.metadata;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
