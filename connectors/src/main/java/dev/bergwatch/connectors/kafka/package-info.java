/** Events into Kafka: the topics, the records and Flink's sink, set up for this feed. */
@Internal
@NullMarked
package dev.bergwatch.connectors.kafka;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
