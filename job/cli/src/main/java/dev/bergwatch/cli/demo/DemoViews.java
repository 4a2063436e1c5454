package dev.bergwatch.cli.demo;

import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.types.Types;

/** The demo's two views: one reads the orders, and the other reads that one. */
record DemoViews(ViewCatalog catalog) {

  void create() {
    view("sales.by_country", "SELECT country, sum(total) AS revenue FROM orders GROUP BY country");
    view("finance.top_markets", "SELECT * FROM sales.by_country ORDER BY revenue DESC LIMIT 3");
  }

  private void view(String name, String sql) {
    TableIdentifier id = TableIdentifier.parse(name);
    catalog
        .buildView(id)
        .withSchema(
            new Schema(
                Types.NestedField.optional(1, "country", Types.StringType.get()),
                Types.NestedField.optional(2, "revenue", Types.DecimalType.of(20, 2))))
        .withDefaultNamespace(id.namespace())
        .withQuery("spark", sql)
        .withProperty("owner", id.namespace().toString())
        .create();
  }
}
