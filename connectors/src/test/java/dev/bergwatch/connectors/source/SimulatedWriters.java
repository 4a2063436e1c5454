package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.testing.TestTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;

/** Creates, changes, renames, swaps and drops tables at random, and keeps a record of its own. */
final class SimulatedWriters {
  /** Few, so that names change hands often. */
  static final List<String> NAMES = IntStream.range(0, 10).mapToObj(i -> "t" + i).toList();

  /** A table's commits are bounded, since each poll parses them all. */
  private static final int MAX_CHANGES = 60;

  /** By UUID: each file's path and each property's value, in the order of their commits. */
  final Map<String, List<String>> changes = new LinkedHashMap<>();

  /** The UUID under each name that has a table. */
  final Map<String, String> live = new TreeMap<>();

  private final FaultyCatalog catalog;
  private final Random random;

  SimulatedWriters(FaultyCatalog catalog, Random random) {
    this.catalog = catalog;
    this.random = random;
  }

  void act() {
    String name = anyName();
    int dice = random.nextInt(40);
    if (!live.containsKey(name)) {
      create(name);
    } else if (dice == 0 || changes.get(live.get(name)).size() > MAX_CHANGES) {
      drop(name);
    } else if (dice == 1) {
      drop(name);
      create(name);
    } else if (dice <= 4) {
      rename(name, anyName());
    } else if (dice <= 20) {
      List<String> record = changes.get(live.get(name));
      catalog.open(id(name)).set("count", "" + record.size());
      record.add("" + record.size());
    } else {
      changes
          .get(live.get(name))
          .addAll(TestTable.paths(catalog.open(id(name)).append(1 + random.nextInt(6))));
    }
  }

  private void create(String name) {
    catalog.createTable(id(name), TestTable.SCHEMA, TestTable.BY_REGION);
    live.put(name, catalog.open(id(name)).uuid());
    changes.put(live.get(name), new ArrayList<>());
  }

  private void drop(String name) {
    catalog.dropTable(id(name), false);
    live.remove(name);
  }

  /** Onto a name that is taken, it is dbt's swap. */
  private void rename(String from, String to) {
    if (!from.equals(to)) {
      if (live.containsKey(to)) {
        drop(to);
      }
      catalog.renameTable(id(from), id(to));
      live.put(to, live.remove(from));
    }
  }

  private String anyName() {
    return NAMES.get(random.nextInt(NAMES.size()));
  }

  private static TableIdentifier id(String name) {
    return TableIdentifier.of("db", name);
  }
}
