package dev.bergwatch.console.store;

/**
 * How far a partition has been stored.
 *
 * @param topicId Kafka's own, which tells a topic from an earlier one of its name
 */
public record Position(String topic, int partition, String topicId, long nextOffset) {}
