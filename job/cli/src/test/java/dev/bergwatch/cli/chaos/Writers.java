package dev.bergwatch.cli.chaos;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;

/** Makes random commits to some tables, and enters each in a ledger. For one thread at a time. */
public final class Writers {
  private static final int LARGE_COMMIT = 1000;

  private final Lake lake;
  private final int tableCount;
  private final Random random;
  private final Ledger ledger = new Ledger();
  private final List<Written> tables = new ArrayList<>();
  private volatile int commits;

  /** Half of the tables exist at once, and the others are created along the way. */
  public Writers(Lake lake, int tableCount, long seed) {
    this.lake = lake;
    this.tableCount = tableCount;
    this.random = new Random(seed);
    while (tables.size() < tableCount / 2) {
      create();
    }
  }

  public Ledger ledger() {
    return ledger;
  }

  public int commits() {
    return commits;
  }

  public void commit() {
    if (tables.size() < tableCount && random.nextInt(10) == 0) {
      create();
    } else {
      tables.get(random.nextInt(tables.size())).change();
    }
    commits++;
  }

  private void create() {
    TestTable table = lake.create("sales.t" + tables.size());
    ledger.created(table);
    tables.add(new Written(table));
  }

  private final class Written {
    private final TestTable table;
    private final List<DataFile> live = new ArrayList<>();

    Written(TestTable table) {
      this.table = table;
    }

    void change() {
      int choice = random.nextInt(20);
      if (choice < 4) {
        String value = "team-" + commits;
        table.set("owner", value);
        ledger.propertySet(table, "owner", value);
      } else if (choice == 4) {
        table.table().updateSchema().addColumn("c" + commits, Types.LongType.get()).commit();
        ledger.schemaChanged(table);
      } else if (choice < 7 && live.size() > 2) {
        List<DataFile> gone = takeTwo();
        table.delete(gone);
        ledger.committed(table, List.of(), gone);
      } else if (choice < 9 && live.size() > 2) {
        List<DataFile> gone = takeTwo();
        DataFile merged = table.compact("eu", gone);
        live.add(merged);
        ledger.committed(table, List.of(merged), gone);
      } else if (choice == 9 && !live.isEmpty()) {
        long before = table.snapshotId();
        ledger.committed(table, table.append(2), List.of());
        table.rollBackTo(before);
        ledger.rolledBack(table);
      } else {
        // Now and then one so large that a checkpoint or a kill may fall inside it.
        List<DataFile> files = table.append(choice == 10 ? LARGE_COMMIT : 1 + random.nextInt(10));
        live.addAll(files);
        ledger.committed(table, files, List.of());
      }
    }

    private List<DataFile> takeTwo() {
      return List.of(
          live.remove(random.nextInt(live.size())), live.remove(random.nextInt(live.size())));
    }
  }
}
