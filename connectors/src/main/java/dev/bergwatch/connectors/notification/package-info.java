/** Messages from catalogs, buckets and writers, turned into hints. None is taken for a fact. */
@Internal
@NullMarked
package dev.bergwatch.connectors.notification;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
