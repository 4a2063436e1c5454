package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a catalog with the table {@code lake.sales.orders}. */
abstract class LakeTest {
  Lake lake;
  TestTable orders;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    lake = Lake.hadoop(folder);
    orders = lake.create("sales.orders");
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  /** Watches the table from its head, which must raise nothing. */
  Watched watch(String alerts) {
    Watched watched = new Watched(lake, orders, Start.LATEST, alerts);
    assertThat(watched.poll()).isEmpty();
    return watched;
  }
}
