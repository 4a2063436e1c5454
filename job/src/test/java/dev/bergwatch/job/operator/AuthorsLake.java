package dev.bergwatch.job.operator;

import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a catalog with the table {@code lake.sales.orders}. */
abstract class AuthorsLake {
  Lake lake;
  TestTable orders;
  AuthorsRig rig;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    lake = Lake.jdbc(folder);
    orders = lake.create("sales.orders");
  }

  @AfterEach
  void close() throws Exception {
    if (rig != null) {
      rig.operator.close();
    }
    lake.close();
  }

  /** Discovers the table at its head. */
  void watch(String alerts) throws Exception {
    watch(alerts, AuthorsRig.WITH_AUTHORS);
  }

  void watch(String alerts, Set<String> catalogs) throws Exception {
    rig = new AuthorsRig(lake, orders, Start.LATEST, alerts, catalogs);
    rig.poll();
  }

  String head() {
    return AuthorsRig.nameOf(orders.metadataFile());
  }
}
