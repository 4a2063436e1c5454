package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkippedEventTest {
  private Lake lake;
  private TestTable table;
  private Rig rig;

  @BeforeEach
  void create(@TempDir Path folder) {
    lake = Lake.hadoop(folder);
    table = lake.create("sales.orders");
    table.append(6);
    rig = new Rig(lake, "").follow(table);
  }

  @AfterEach
  void close() {
    rig.close();
    lake.close();
  }

  @Test
  void anEventThatThrowsHalfWayLeavesTheStateAsItWas() {
    MaintenanceState before = rig.stored.get(table.uuid()).copy();
    rig.nowMs += 1000;

    rig.tell(table, EventType.PROPERTY_CHANGED, new NoData());

    assertThat(rig.after("0s")).extracting("item").containsExactly("maintenance");
    assertThat(rig.feedFailures).hasValue(1);
    assertThat(rig.stored.get(table.uuid())).usingRecursiveComparison().isEqualTo(before);
    assertThat(rig.requestAfter("5m").files()).isEqualTo(6);
  }

  @Test
  void aCheckThatCannotBeStartedIsTriedAgain() {
    rig.rejectChecks = true;
    assertThat(rig.after("5m")).extracting("item").containsExactly("maintenance");

    rig.rejectChecks = false;
    assertThat(rig.requestAfter("2s").files()).isEqualTo(6);
  }

  @Test
  void theCopyThatAStepWorksOnHasEveryField() {
    assertThat(SampleState.create().copy())
        .usingRecursiveComparison()
        .isEqualTo(SampleState.create());
  }
}
