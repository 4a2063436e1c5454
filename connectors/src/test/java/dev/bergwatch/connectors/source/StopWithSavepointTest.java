package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StopWithSavepointTest {
  private Lake lake;
  private TestTable table;
  private DrivenSource source;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = Lake.jdbc(folder);
    table = lake.create("db.t");
    source = new DrivenSource(lake);
  }

  @AfterEach
  void close() {
    source.close();
    lake.close();
  }

  @Test
  void readersThatHaveEndedAreSentNoSweepNoMessageAndNoTable() {
    Hooks hooks = new Hooks(source);
    source.start().untilCaughtUp().stopWithSavepoint();

    table.set("a", "1");
    hooks.table("db.t");
    lake.create("db.late");
    stepWithoutCheckpoints();
    source.kill();

    source.start().untilTold("table.created db.late").untilTold("property.changed db.t");
    assertThat(source.story()).doesNotHaveDuplicates();
  }

  @Test
  void aCheckpointThatNoReaderHeardOfHoldsUpNothing() {
    source.start().untilCaughtUp().abortCheckpoint();
    lake.create("db.late");

    stepWithoutCheckpoints();
    source.checkpoint();

    assertThat(source.storedTables()).isEqualTo(2);
  }

  @Test
  void aTickThatComesAfterTheEnumeratorHasClosedStartsNoListing() {
    source.start().untilCaughtUp().kill();
    source.skip(Duration.ofHours(1));

    assertThatNoException().isThrownBy(source::tickEnumerator);
  }

  private void stepWithoutCheckpoints() {
    for (int i = 0; i < 50; i++) {
      source.step(1000);
    }
  }
}
