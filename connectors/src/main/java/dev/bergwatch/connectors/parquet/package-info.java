/** The structure of a Parquet file, read with parquet-java through an Iceberg input file. */
@NullMarked
package dev.bergwatch.connectors.parquet;

import org.jspecify.annotations.NullMarked;
