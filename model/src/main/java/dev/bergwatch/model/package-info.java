/** Events and what they are derived from, without Flink, Kafka or I/O. */
@Internal
@NullMarked
package dev.bergwatch.model;

import org.jspecify.annotations.NullMarked;
