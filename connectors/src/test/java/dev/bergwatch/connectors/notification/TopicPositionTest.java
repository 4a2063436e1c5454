package dev.bergwatch.connectors.notification;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicPositionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                         | 9
          t:0=4,1=2      | 4
          t:0=40         | 9
          t:1=2          | 0
          t:             | 0
          u:0=4          | 9
          t:0=4,garbled  | 9
          t:0=-4         | 9
          """)
  void partitionZeroWhichEndsAtNineStartsAt(String stored, long start) {
    assertThat(new TopicPosition("t", stored).start(0, 9)).isEqualTo(start);
  }

  @Test
  void aRestoredPositionIsKeptUntilItMoves() {
    TopicPosition position = new TopicPosition("t", "t:0=4,1=2");
    assertThat(position.text()).isEqualTo("t:0=4,1=2");
    position.advance(Map.of(1, 3L));
    assertThat(position.text()).isEqualTo("t:0=4,1=3");
  }
}
