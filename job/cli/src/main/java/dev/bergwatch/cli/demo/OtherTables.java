package dev.bergwatch.cli.demo;

import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/**
 * The rest of the demo's lake, which gives the console something of each kind to show. The story
 * leaves these tables alone. Their commits are real, but name data files that are never written.
 */
record OtherTables(Catalog catalog) {
  private static final long MIB = 1 << 20;
  private static final long ROW_BYTES = 64;

  void create() {
    Table customers = table("sales.customers", Map.of("owner", "sales"), "customer_id", "email");
    append(customers, "spark", 3, 400 * MIB).commit();
    customers.updateProperties().set("owner", "crm").commit();

    Table clicks = table("web.clicks", Map.of("owner", "web"), "click_id", "page");
    for (int commit = 0; commit < 6; commit++) {
      append(clicks, "flink", 40, 2 * MIB).commit();
    }

    Table revenue = table("finance.revenue", Map.of("owner", "finance"), "day", "country");
    append(revenue, "spark", 1, 450 * MIB)
        .set("bergwatch.lineage.inputs", "lake.sales.orders,lake.sales.customers")
        .commit();

    append(table("scratch.export", Map.of(), "id", "note"), "trino", 1, 12 * MIB).commit();
  }

  private Table table(String name, Map<String, String> properties, String key, String text) {
    return catalog
        .buildTable(
            TableIdentifier.parse(name),
            new Schema(
                Types.NestedField.required(1, key, Types.LongType.get()),
                Types.NestedField.optional(2, text, Types.StringType.get())))
        .withProperties(properties)
        .create();
  }

  private static AppendFiles append(Table table, String engine, int files, long bytesEach) {
    AppendFiles append = table.newFastAppend().set("engine-name", engine);
    for (int file = 0; file < files; file++) {
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"))
              .withFileSizeInBytes(bytesEach)
              .withRecordCount(bytesEach / ROW_BYTES)
              .build());
    }
    return append;
  }
}
