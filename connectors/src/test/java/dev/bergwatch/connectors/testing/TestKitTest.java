package dev.bergwatch.connectors.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other tests draw conclusions from these servers' refusals and counts, so they must be real. */
class TestKitTest {
  @TempDir Path folder;

  @Test
  void readersAreCountedDisturbedAndCannotWrite() throws IOException {
    S3Server s3 = S3Server.shared();
    try (RestServer rest = new RestServer(folder, s3);
        Lake reader = new Lake(rest.lake().properties(), Map.of())) {
      TestTable orders = rest.lake().create("sales.eu.orders");
      List<DataFile> files = orders.append(3);
      assertThat(s3.traffic().count("")).isZero();

      TestTable seen = reader.load("sales.eu.orders");
      reader.load("sales.eu.orders");
      assertThat(rest.traffic().statuses(RestServer.LOADS)).containsExactly(200, 304);
      assertThat(TestTable.paths(seen.liveFiles(orders.snapshotId())))
          .isEqualTo(TestTable.paths(files));
      assertThat(s3.traffic().count("GET .*avro")).isEqualTo(2);
      assertThatThrownBy(() -> seen.set("a", "b")).isInstanceOf(ForbiddenException.class);
      assertThatThrownBy(() -> seen.table().io().deleteFile(orders.metadataFile()))
          .hasMessageContaining("Access Denied");

      rest.traffic().fail(RestServer.LOADS, 404, 1);
      assertThatThrownBy(() -> reader.load("sales.eu.orders"))
          .isInstanceOf(NoSuchTableException.class);
      assertThat(reader.load("sales.eu.orders").uuid()).isEqualTo(orders.uuid());
    }
  }
}
