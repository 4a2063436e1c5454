/** Events into Kafka: the topics, the records and Flink's sink, set up for this feed. */
@NullMarked
package dev.bergwatch.connectors.kafka;

import org.jspecify.annotations.NullMarked;
