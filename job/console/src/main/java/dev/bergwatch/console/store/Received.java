package dev.bergwatch.console.store;

import dev.bergwatch.connectors.kafka.Topic;

/** One record of a topic. */
public record Received(Topic topic, String key, String json, long sentMs) {}
