package dev.bergwatch.analysis.lineage;

import dev.bergwatch.connectors.storage.Secrets;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.filesystem.FilesystemDatasetUtils;
import java.io.Serializable;
import java.net.URI;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;

/** What identifies a dataset in OpenLineage. */
record DatasetName(String namespace, String name) implements Serializable {

  /** By the two calls that OpenLineage's Spark integration makes. Empty for what is no path. */
  static Optional<DatasetName> ofLocation(String location) {
    return ofPath(location, FilesystemDatasetUtils::fromLocation);
  }

  /** The name that the Spark integration gives a table of a Hadoop catalog. */
  static Optional<DatasetName> inWarehouse(String warehouse, String table) {
    return ofPath(warehouse, uri -> FilesystemDatasetUtils.fromLocationAndName(uri, table));
  }

  /** Fills in a name that has {@code {table}} or {@code {table-path}} in it. */
  DatasetName forTable(String table) {
    return new DatasetName(
        namespace, name.replace("{table-path}", table.replace('.', '/')).replace("{table}", table));
  }

  private static Optional<DatasetName> ofPath(
      String location, Function<URI, DatasetIdentifier> naming) {
    try {
      DatasetIdentifier id = naming.apply(new Path(location).toUri());
      return Optional.of(new DatasetName(Secrets.scrub(id.getNamespace()), id.getName()));
    } catch (Exception notAPath) {
      // The client also throws URISyntaxException, without declaring it.
      return Optional.empty();
    }
  }
}
