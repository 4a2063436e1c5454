/** The structure of a Parquet file, read with parquet-java through an Iceberg input file. */
@Internal
@NullMarked
package dev.bergwatch.connectors.parquet;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
