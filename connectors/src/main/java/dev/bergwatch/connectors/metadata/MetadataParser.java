package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's parser, with a second attempt for what it refuses. One version of a table may need that
 * attempt and the next may not, so both must give the same facts wherever both succeed.
 */
public final class MetadataParser {
  private MetadataParser() {}

  /**
   * Parses one version. The tree may be changed.
   *
   * @throws RuntimeException if the metadata is ambiguous, or lacks something that has no default
   */
  public static TableMetadata parse(@Nullable String location, ObjectNode root) {
    return asIcebergDoes(location, root).orElseGet(() -> repaired(location, root));
  }

  /** Iceberg's parser does not notice a default spec or sort order id that points at nothing. */
  static boolean isComplete(TableMetadata metadata) {
    return metadata.spec() != null && metadata.sortOrder() != null;
  }

  private static Optional<TableMetadata> asIcebergDoes(@Nullable String location, ObjectNode root) {
    try {
      return Optional.of(TableMetadataParser.fromJson(location, root))
          .filter(MetadataParser::isComplete);
    } catch (RuntimeException refused) {
      return Optional.empty();
    }
  }

  private static TableMetadata repaired(@Nullable String location, ObjectNode root) {
    Spelling.normalize(root);
    SchemaRepair.apply(root);
    LayoutRepair.apply(root);
    SnapshotRepair.apply(root);
    MetadataRepair.apply(root, location);
    return Unvalidated.parse(location, root);
  }
}
