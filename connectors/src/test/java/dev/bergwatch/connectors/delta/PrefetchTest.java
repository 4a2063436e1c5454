package dev.bergwatch.connectors.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.policy.Masking;
import java.nio.file.Path;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrefetchTest {

  @Test
  void aPrefetchedSnapshotCostsNoFurtherRequest(@TempDir Path folder) {
    S3Server s3 = S3Server.shared();
    try (Lake lake = Lake.jdbc(folder, s3);
        FileIO io = CatalogUtil.loadFileIO(s3.properties().get("io-impl"), s3.properties(), null)) {
      TestTable orders = lake.create("db.orders");
      orders.append(2);
      Snapshot head = orders.table().currentSnapshot();
      SnapshotFiles files = new SnapshotFiles(Storage.over(() -> io), Masking.DEFAULT);

      files.prefetch(head);
      await().until(() -> s3.traffic().count("^GET .*avro") == 2);

      assertThat(Derived.of(files.delta(orders.metadata(), head, Base.none())).added()).hasSize(2);
      assertThat(s3.traffic().count("avro")).isEqualTo(2);
    }
  }
}
