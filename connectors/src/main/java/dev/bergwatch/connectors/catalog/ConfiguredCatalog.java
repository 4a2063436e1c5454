package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.event.Fingerprint;
import java.sql.Driver;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/**
 * A catalog given by Iceberg's own properties. Their {@code ${env:…}} and {@code ${file:…}}
 * references are resolved each time it is opened, so no secret enters the job graph. Unlike other
 * loaders, it lets the source skip the metadata of a table that has not changed.
 */
public record ConfiguredCatalog(String name, Map<String, String> properties)
    implements CatalogLoader {

  public ConfiguredCatalog {
    properties = Map.copyOf(properties);
  }

  /**
   * {@code rest}, {@code hadoop}, {@code jdbc} and so on; empty for a catalog class of one's own.
   */
  public String type() {
    return CatalogDefaults.typeOf(properties);
  }

  @Override
  public Catalog loadCatalog() {
    return build(resolved());
  }

  Poller connect() {
    Map<String, String> resolved = resolved();
    return switch (CatalogDefaults.typeOf(resolved)) {
      case "rest" -> new RestPoller(name, resolved, CatalogDefaults.hadoop(resolved));
      case "hadoop" ->
          new HadoopPoller(build(resolved), resolved, CatalogDefaults.hadoop(resolved));
      case "jdbc", "hive", "glue", "nessie" -> {
        resolved.put(
            PointerFileIO.REAL_IMPL,
            resolved.getOrDefault(CatalogProperties.FILE_IO_IMPL, CatalogDefaults.FILE_IO));
        resolved.put(CatalogProperties.FILE_IO_IMPL, PointerFileIO.class.getName());
        yield new PointerPoller(build(resolved));
      }
      default -> new LoadingPoller(build(resolved));
    };
  }

  /** Changes when a referenced secret does. Null while one cannot be read. */
  @Nullable Fingerprint secretsVersion() {
    try {
      return Fingerprint.of(
          properties.values().stream()
              .filter(Secrets::hasReference)
              .map(Secrets::resolve)
              .toArray());
    } catch (SetupException e) {
      return null;
    }
  }

  private Map<String, String> resolved() {
    return CatalogDefaults.applyTo(Secrets.resolveAll(properties));
  }

  private Catalog build(Map<String, String> resolved) {
    if (CatalogDefaults.typeOf(resolved).equals("jdbc")) {
      // DriverManager looks for drivers once per JVM, which misses a job's own jar on a cluster.
      ServiceLoader.load(Driver.class, getClass().getClassLoader()).forEach(driver -> {});
    }
    return CatalogUtil.buildIcebergCatalog(name, resolved, CatalogDefaults.hadoop(resolved));
  }

  @Override
  @SuppressWarnings("MethodDoesntCallSuperMethod")
  public CatalogLoader clone() {
    return this;
  }

  /** The properties may hold a literal secret. */
  @Override
  public String toString() {
    return "catalog " + name;
  }
}
