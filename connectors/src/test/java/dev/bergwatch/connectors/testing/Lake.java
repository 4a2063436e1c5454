package dev.bergwatch.connectors.testing;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;

/** A real catalog for a test to write to. Table names are dotted: {@code sales.eu.orders}. */
public final class Lake implements AutoCloseable {
  /** The catalog's name. A JDBC catalog finds its tables under no other. */
  public static final String NAME = "lake";

  private final Catalog catalog;
  private final Map<String, String> properties;

  /** Any catalog. The test's own writes use the overrides, such as a user with more rights. */
  public Lake(Map<String, String> readerProperties, Map<String, String> writerOverrides) {
    Map<String, String> writer = new HashMap<>(readerProperties);
    writer.putAll(writerOverrides);
    this.properties = Map.copyOf(readerProperties);
    this.catalog = CatalogUtil.buildIcebergCatalog(NAME, writer, PlainFileSystem.configuration());
  }

  /** A JDBC catalog on SQLite, with its tables in the same folder. */
  public static Lake jdbc(Path folder) {
    return new Lake(sqlite(folder, folder.resolve("warehouse").toString()), Map.of());
  }

  /** A JDBC catalog on SQLite, with its tables on S3. */
  public static Lake jdbc(Path folder, S3Server s3) {
    Map<String, String> properties = sqlite(folder, s3.newLocation());
    properties.putAll(s3.properties());
    return new Lake(properties, s3.writerProperties());
  }

  public static Lake hadoop(Path folder) {
    String warehouse = folder.resolve("warehouse").toString();
    return new Lake(Map.of("type", "hadoop", "warehouse", warehouse), Map.of());
  }

  private static Map<String, String> sqlite(Path folder, String warehouse) {
    folder.toFile().mkdirs();
    String options = "?journal_mode=WAL&synchronous=OFF&busy_timeout=30000";
    return new HashMap<>(
        Map.of(
            "type",
            "jdbc",
            "uri",
            "jdbc:sqlite:" + folder.resolve("catalog.db") + options,
            "jdbc.schema-version",
            "V1",
            "warehouse",
            warehouse));
  }

  /** The catalog properties with which bergwatch reads this lake. */
  public Map<String, String> properties() {
    return properties;
  }

  /** The {@code catalogs} section of a configuration file. */
  public String yaml() {
    return yaml(properties);
  }

  static String yaml(Map<String, String> properties) {
    StringBuilder yaml = new StringBuilder("catalogs:\n  " + NAME + ":\n");
    new TreeMap<>(properties)
        .forEach((key, value) -> yaml.append("    %s: %s\n".formatted(key, new TextNode(value))));
    return yaml.toString();
  }

  public Catalog catalog() {
    return catalog;
  }

  /** A table with {@link TestTable#SCHEMA} and {@link TestTable#BY_REGION}. */
  public TestTable create(String name) {
    return create(name, Map.of());
  }

  public TestTable create(String name, Map<String, String> tableProperties) {
    return create(name, TestTable.SCHEMA, TestTable.BY_REGION, tableProperties);
  }

  /** Creates the table, and the namespaces above it. */
  public TestTable create(
      String name, Schema schema, PartitionSpec spec, Map<String, String> tableProperties) {
    TableIdentifier id = withNamespaces(name);
    return new TestTable(catalog, id, catalog.createTable(id, schema, spec, tableProperties));
  }

  public TestTable load(String name) {
    TableIdentifier id = TableIdentifier.parse(name);
    return new TestTable(catalog, id, catalog.loadTable(id));
  }

  /** Gives an existing metadata file a name in the catalog. */
  public TestTable register(String name, String metadataFile) {
    TableIdentifier id = withNamespaces(name);
    return new TestTable(catalog, id, catalog.registerTable(id, metadataFile));
  }

  /** Points a table's name at another metadata file, as an operator's repair does. */
  public TestTable repoint(String name, String metadataFile) {
    drop(name);
    return register(name, metadataFile);
  }

  public TestTable rename(String from, String to) {
    catalog.renameTable(TableIdentifier.parse(from), withNamespaces(to));
    return load(to);
  }

  /** Drops a table. Its files stay, except in a Hadoop catalog. */
  public void drop(String name) {
    if (!catalog.dropTable(TableIdentifier.parse(name), false)) {
      throw new IllegalArgumentException("No table to drop: " + name);
    }
  }

  public void createView(String name) {
    defineView(name, "select * from orders", "id", "region", "amount");
  }

  /** Creates or replaces a view in Spark's dialect, whose columns are all strings. */
  public View defineView(String name, String sql, String... columns) {
    return viewBuilder(name, columns).withQuery("spark", sql).createOrReplace();
  }

  /** It lacks only its queries. */
  public ViewBuilder viewBuilder(String name, String... columns) {
    TableIdentifier id = withNamespaces(name);
    Schema schema =
        new Schema(
            IntStream.range(0, columns.length)
                .mapToObj(
                    i -> Types.NestedField.optional(i + 1, columns[i], Types.StringType.get()))
                .toList());
    return views().buildView(id).withSchema(schema).withDefaultNamespace(id.namespace());
  }

  public View view(String name) {
    return views().loadView(TableIdentifier.parse(name));
  }

  public void renameView(String from, String to) {
    views().renameView(TableIdentifier.parse(from), withNamespaces(to));
  }

  public void dropView(String name) {
    if (!views().dropView(TableIdentifier.parse(name))) {
      throw new IllegalArgumentException("No view to drop: " + name);
    }
  }

  private ViewCatalog views() {
    return (ViewCatalog) catalog;
  }

  private synchronized TableIdentifier withNamespaces(String name) {
    TableIdentifier id = TableIdentifier.parse(name);
    SupportsNamespaces namespaces = (SupportsNamespaces) catalog;
    for (int depth = 1; depth <= id.namespace().length(); depth++) {
      Namespace namespace = Namespace.of(Arrays.copyOf(id.namespace().levels(), depth));
      if (!namespaces.namespaceExists(namespace)) {
        namespaces.createNamespace(namespace);
      }
    }
    return id;
  }

  @Override
  public void close() {
    try {
      ((Closeable) catalog).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
