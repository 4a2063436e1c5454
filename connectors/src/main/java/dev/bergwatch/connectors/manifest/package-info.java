/**
 * The one reader of manifests and manifest lists, and the JSON of what they hold.
 *
 * <p>It decodes by the writer's own Avro schema into reused objects. Iceberg's reader hides entry
 * status, fails on valid {@code fixed} partitions and builds six maps a file; the tests use it as
 * their oracle.
 */
@Internal
@NullMarked
package dev.bergwatch.connectors.manifest;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
