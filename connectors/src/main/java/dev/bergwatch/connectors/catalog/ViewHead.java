package dev.bergwatch.connectors.catalog;

import org.apache.iceberg.view.ViewMetadata;

/** A view as it was just now. */
public record ViewHead(TableName name, ViewMetadata metadata) {}
