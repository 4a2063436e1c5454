/**
 * HTTP that never holds up a stream: ordered, checkpointed delivery, and deadlines for requests.
 */
@Internal
@NullMarked
package dev.bergwatch.connectors.http;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
