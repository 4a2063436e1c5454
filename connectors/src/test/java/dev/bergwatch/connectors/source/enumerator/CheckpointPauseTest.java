package dev.bergwatch.connectors.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class CheckpointPauseTest {
  private final CheckpointPause pause = new CheckpointPause();

  @Test
  void anAbortedCheckpointBehindASavepointDoesNotEndIt() {
    pause.begin(1, Set.of(0));
    pause.begin(2, Set.of(0));

    pause.aborted(2);
    assertThat(pause.isOver()).isFalse();

    pause.aborted(1);
    assertThat(pause.isOver()).isTrue();
  }

  @Test
  void itEndsWhenEveryReaderHasGoneOnAfterTheLast() {
    pause.begin(1, Set.of(0, 1));
    pause.begin(2, Set.of(0, 1));

    pause.stillReading(0, 2);
    pause.stillReading(1, 1);
    assertThat(pause.isOver()).isFalse();

    pause.stillReading(1, 2);
    assertThat(pause.isOver()).isTrue();
  }
}
