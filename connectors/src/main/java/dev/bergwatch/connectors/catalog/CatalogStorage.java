package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Secrets;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;

/** A catalog's storage, reached with its configured properties alone and without any table. */
public final class CatalogStorage {
  private CatalogStorage() {}

  /** The caller closes it. Credentials that the catalog hands out with a table play no part. */
  public static FileIO open(ConfiguredCatalog catalog) {
    Map<String, String> properties =
        CatalogDefaults.applyTo(Secrets.resolveAll(catalog.properties()));
    return CatalogUtil.loadFileIO(
        properties.getOrDefault(CatalogProperties.FILE_IO_IMPL, CatalogDefaults.FILE_IO),
        properties,
        CatalogDefaults.hadoop(properties));
  }
}
