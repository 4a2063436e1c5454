package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.InventoryCompleted;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorSettingsTest {
  @Test
  void aWatchedTableGetsOneInventoryEachTimeThatAMirrorIsAskedFor(@TempDir Path folder) {
    try (Lake lake = Lake.jdbc(folder);
        DrivenSource source = new DrivenSource(lake)) {
      TestTable table = lake.create("db.t");
      table.append(2);
      source.start().untilCaughtUp();
      table.append(1);
      UnaryOperator<TailSettings> mirror =
          tail -> tail.withStart(Start.INVENTORY).withResync(true).withFiles(FileDetail.EVENTS);

      assertThat(inventoriesAfterRestart(source, mirror)).containsExactly(3L);
      assertThat(inventoriesAfterRestart(source, mirror)).isEmpty();
      assertThat(inventoriesAfterRestart(source, tail -> tail.withFiles(FileDetail.TOTALS)))
          .isEmpty();
      assertThat(inventoriesAfterRestart(source, mirror)).containsExactly(3L);
    }
  }

  private static List<Long> inventoriesAfterRestart(
      DrivenSource source, UnaryOperator<TailSettings> change) {
    source.kill();
    source.committed.clear();
    source.tail(change);
    return source.start().untilCaughtUp().all(EventType.INVENTORY_COMPLETED).stream()
        .map(event -> event.data(InventoryCompleted.class).files())
        .toList();
  }
}
