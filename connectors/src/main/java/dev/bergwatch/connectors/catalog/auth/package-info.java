/** Tokens and keys that are fetched once for the process, and renewed before they expire. */
@Internal
@NullMarked
package dev.bergwatch.connectors.catalog.auth;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
