package dev.bergwatch.connectors.detect;

import static dev.bergwatch.connectors.catalog.CatalogCheck.expect;
import static dev.bergwatch.connectors.detect.Sweeping.pointers;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configurable;

/** What the sweeps of every catalog must do. It needs a lake without tables. */
public final class SweepCheck {
  private SweepCheck() {}

  public static void play(Lake lake) {
    String type = lake.properties().get("type");
    try (Sweeping sweeps = Sweeping.of(lake, "lake.shop.*", "lake.hr.staff")) {
      expect("the sweep of an empty lake", pointers(sweeps.sweep()), Map.of());
      TestTable carts = lake.create("shop.carts");
      lake.create("hr.staff");
      TestTable unwanted = lake.create("shop.carts_tmp");
      lake.create("shopping.lists");
      if (type.equals("hive")) {
        // The check's metastore has no locks, and a view cannot say so by a property.
        ((Configurable) lake.catalog()).getConf().set("iceberg.engine.hive.lock-enabled", "false");
      }
      if (!type.equals("glue")) {
        lake.createView("shop.recent");
      }
      Sweep first = sweeps.sweep();
      expect("new tables", pointers(first), sweeps.polled("shop.carts", "hr.staff"));
      expect("the tables", first.tables(), 2);
      expect(
          "the names",
          first.hints().stream().map(Hint::name).collect(Collectors.toSet()),
          sweeps.client().list(prefix -> true).tables().stream()
              .filter(name -> Set.of("shop.carts", "hr.staff").contains(name.subject()))
              .collect(Collectors.toSet()));

      unwanted.set("a", "1");
      expect("a table that is not wanted", pointers(sweeps.sweep()), Map.of());
      Sweep idle = sweeps.sweep();
      expect("an idle sweep", pointers(idle), Map.of());
      expect("its requests", idle.requests(), Map.of("glue", 3, "hive", 5).getOrDefault(type, 1));

      carts.set("a", "1");
      expect("a commit", pointers(sweeps.sweep()), sweeps.polled("shop.carts"));
      expect(
          "tables that are asked for",
          pointers(sweeps.sweep("hr.staff", "shop.carts_tmp", "shop.absent")),
          sweeps.polled("hr.staff"));
      expect("all", pointers(sweeps.sweepAll()), sweeps.polled("shop.carts", "hr.staff"));

      lake.rename("shop.carts", "shop.baskets");
      lake.drop("hr.staff");
      Sweep last = sweeps.sweep();
      expect(
          "a rename and a drop",
          pointers(last),
          sweeps.polled("shop.carts", "shop.baskets", "hr.staff"));
      expect("the tables left", last.tables(), 1);
      expect("the sweep after", pointers(sweeps.sweep()), Map.of());
    }
  }
}
