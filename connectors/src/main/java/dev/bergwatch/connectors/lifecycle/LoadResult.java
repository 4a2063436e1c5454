package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.model.digest.VersionRef;
import org.apache.iceberg.SchemaParser;
import org.jspecify.annotations.Nullable;

/** What loading a name showed. */
public sealed interface LoadResult {

  /** A table has this name. */
  record Seen(@Nullable String uuid, VersionRef head, String schemaJson) implements LoadResult {

    public static Seen of(TableHead head) {
      return new Seen(
          head.uuid(), head.version().ref(), SchemaParser.toJson(head.metadata().schema()));
    }
  }

  /** The catalog says there is none. */
  record Missing() implements LoadResult {}

  /** There is no telling. */
  record Unreadable() implements LoadResult {}
}
