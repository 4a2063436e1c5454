package dev.bergwatch.job.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.analysis.maintenance.MaintenanceState;
import dev.bergwatch.analysis.maintenance.SampleState;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class MaintenanceOperatorTest {
  private static final int TABLES = Ledger.MAX_UNSAVED + 10;

  @Test
  void aCheckpointHoldsEveryTableAsItLastWas() throws Exception {
    MaintenanceOperator operator = new MaintenanceOperator(Config.parse(""));
    OperatorSubtaskState checkpoint;
    try (var harness = harness(operator)) {
      harness.open();
      for (int table = 0; table < TABLES; table++) {
        operator.put("t" + table, new MaintenanceState());
      }
      assertThat(harness.numKeyedStateEntries()).isEqualTo(TABLES - Ledger.MAX_UNSAVED);
      operator.put("t0", SampleState.create());
      operator.put("t1", SampleState.create());
      operator.put("t1", null);
      operator.put("t2", null);
      checkpoint = harness.snapshot(1, 0);

      assertThat(operator.get("t0")).usingRecursiveComparison().isEqualTo(SampleState.create());
    }

    MaintenanceOperator restored = new MaintenanceOperator(Config.parse(""));
    try (var harness = harness(restored)) {
      harness.initializeState(checkpoint);
      harness.open();

      assertThat(harness.numKeyedStateEntries()).isEqualTo(TABLES - 2);
      assertThat(restored.get("t0")).extracting("subject").isEqualTo("sales.orders");
      assertThat(restored.get("t1")).isNull();
    }
  }

  private static KeyedOneInputStreamOperatorTestHarness<String, Event, Event> harness(
      MaintenanceOperator operator) throws Exception {
    return new KeyedOneInputStreamOperatorTestHarness<>(operator, Event::tableId, Types.STRING);
  }
}
