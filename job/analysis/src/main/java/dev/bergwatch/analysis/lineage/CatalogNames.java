package dev.bergwatch.analysis.lineage;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.storage.Secrets;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.CatalogProperties;
import org.jspecify.annotations.Nullable;

/**
 * What lineage says of a catalog, and the names it gives its tables. Of the catalog's properties it
 * keeps only addresses, and none that holds a secret or a reference to one.
 *
 * @param uri of a catalog that is a service
 * @param glueArn of a Glue catalog whose region and account are known
 */
record CatalogNames(
    String name,
    String type,
    @Nullable String uri,
    @Nullable String warehouse,
    @Nullable String glueArn,
    Naming naming)
    implements Serializable {
  private static final String S3_TABLES = "arn:aws:s3tables:";

  static CatalogNames of(String name, Map<String, String> properties, Naming naming) {
    String declared = new ConfiguredCatalog(name, properties).type();
    String warehouse = shown(properties.get(CatalogProperties.WAREHOUSE_LOCATION));
    String type =
        warehouse != null && warehouse.startsWith(S3_TABLES)
            ? "s3tables"
            : declared.isEmpty() ? "custom" : declared;
    String uri =
        Set.of("rest", "nessie", "hive").contains(declared)
            ? shown(properties.get(CatalogProperties.URI))
            : null;
    String region = shown(properties.get("client.region"));
    String account = shown(properties.get("glue.id"));
    String glueArn =
        type.equals("glue") && region != null && account != null
            ? "arn:aws:glue:" + region + ":" + account
            : null;
    return new CatalogNames(name, type, uri, warehouse, glueArn, naming);
  }

  /** For a table that was opened by its path. */
  static CatalogNames ofPath(String name, Naming naming) {
    return new CatalogNames(name, "hadoop", null, null, null, naming);
  }

  /** The table's own name. Without a location, the nearest to it: its first symlink. */
  DatasetName dataset(String table, @Nullable String location) {
    if (naming.dataset() != null) {
      return naming.dataset().forTable(table);
    }
    if (type.equals("s3tables") && warehouse != null) {
      return new DatasetName(warehouse, name + "." + table);
    }
    return Optional.ofNullable(location)
        .flatMap(DatasetName::ofLocation)
        .or(() -> symlinks(table).stream().findFirst())
        .orElseGet(() -> ownName(table));
  }

  List<DatasetName> symlinks(String table) {
    if (naming.symlinks() != null) {
      return naming.symlinks().stream().map(template -> template.forTable(table)).toList();
    }
    return type.equals("s3tables")
        ? List.of()
        : List.of(sparkSymlink(table).orElseGet(() -> ownName(table)));
  }

  private Optional<DatasetName> sparkSymlink(String table) {
    if (uri != null && type.equals("hive")) {
      // Of several metastores, the first.
      String metastore = uri.replaceFirst("^\\w+://([^,/]*).*", "$1");
      return Optional.of(new DatasetName("hive://" + metastore, table));
    } else if (uri != null) {
      return Optional.of(new DatasetName(uri, table));
    } else if (glueArn != null) {
      return Optional.of(new DatasetName(glueArn, "table/" + table.replace('.', '/')));
    } else if (warehouse != null && type.equals("hadoop")) {
      return DatasetName.inWarehouse(warehouse, table);
    }
    return Optional.empty();
  }

  private DatasetName ownName(String table) {
    return new DatasetName("iceberg://" + name, table);
  }

  private static @Nullable String shown(@Nullable String value) {
    boolean safe =
        value != null
            && !Secrets.hasReference(value)
            && !value.contains("?")
            && !value.matches("[^/]*//[^/]*:[^/]*@.*");
    return safe ? value : null;
  }
}
