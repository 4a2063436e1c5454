package dev.bergwatch.connectors.kafka;

/**
 * A JSON document that is not one of our events, such as an OpenLineage run event.
 *
 * @param key the Kafka key: {@code catalog.namespace.table}
 * @param json in UTF-8; never modified
 */
@SuppressWarnings("ArrayRecordComponent") // It goes to Kafka as it is.
public record KeyedJson(String key, byte[] json) {}
