package dev.bergwatch.job.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.analysis.feed.TableFeed;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class FeedOperatorTest {
  private static final StateCodec<List<String>> CODEC =
      StateCodec.of(
          "list",
          (list, out) -> out.list(list, StateWriter::text),
          in -> new ArrayList<>(in.list(StateReader::text)));

  @Test
  void aCallThatThrowsChangesAndEmitsNothing() throws Exception {
    try (var operator = operator(CODEC)) {
      for (String name : List.of("a", "bad", "b")) {
        operator.processElement(event(EventType.TABLE_CURRENT, name), 0);
      }
      operator.setProcessingTime(1000);
      operator.processElement(event(EventType.TABLE_CURRENT, "c"), 0);

      assertThat(operator.extractOutputValues()).containsExactly("[a]", "[a, b]", "[a, b, c]");
      assertThat(operator.getSideOutput(GuardedOperator.FAILURES))
          .map(alert -> EventSchemas.check(alert.getValue()).decode())
          .extracting(ChangeEvent::table, alert -> alert.data(Alert.class).causeId())
          .containsExactly(
              tuple("lake.bad", event(EventType.TABLE_CURRENT, "bad").id()), tuple("*.*", null));
    }
  }

  @Test
  void noStateOutlivesItsTable() throws Exception {
    try (var operator = operator(CODEC)) {
      operator.processElement(event(EventType.TABLE_CURRENT, "a"), 0);
      assertThat(operator.numKeyedStateEntries()).isOne();

      assertThat(operator.numProcessingTimeTimers()).isOne();
      operator.processElement(event(EventType.TABLE_RELEASED, "b"), 0);
      assertThat(operator.numProcessingTimeTimers()).isZero();
      operator.setProcessingTime(1000);

      assertThat(operator.extractOutputValues()).containsExactly("[a]", "[a, b]");
      assertThat(operator.numKeyedStateEntries()).isZero();
    }
  }

  @Test
  void stateThatCannotBeReadFailsTheJob() throws Exception {
    try (var operator =
        operator(StateCodec.of("list", (list, out) -> out.flag(true), in -> List.of()))) {
      operator.processElement(event(EventType.TABLE_CURRENT, "a"), 0);

      assertThatThrownBy(() -> operator.processElement(event(EventType.TABLE_CURRENT, "b"), 0))
          .hasMessageContaining("The stored list is damaged");
    }
  }

  private static Event event(EventType type, String name) {
    return new EventScope("id", "lake", name, null, null, 0, name).event(type, new NoData());
  }

  private static KeyedOneInputStreamOperatorTestHarness<String, Event, String> operator(
      StateCodec<List<String>> codec) throws Exception {
    var harness =
        new KeyedOneInputStreamOperatorTestHarness<String, Event, String>(
            new FeedOperator<>(
                "names", Config.parse("").alerts(), "names", metrics -> new Names(codec)),
            Event::tableId,
            Types.STRING);
    harness.open();
    return harness;
  }

  /** Emits the names so far. It throws, after doing so, for the name "bad" and on every timer. */
  private record Names(StateCodec<List<String>> codec) implements TableFeed<List<String>, String> {
    @Override
    public Set<EventType> inputs() {
      return Set.of(EventType.TABLE_CURRENT, EventType.TABLE_RELEASED);
    }

    @Override
    public List<String> onEvent(
        List<String> state, Event encoded, ChangeEvent event, long nowMs, Consumer<String> out) {
      return add(state == null ? new ArrayList<>() : state, event.subject(), out);
    }

    @Override
    public OptionalLong timerMs(List<String> state) {
      return OptionalLong.of(0);
    }

    @Override
    public List<String> onTimer(List<String> state, long nowMs, Consumer<String> out) {
      return add(state, "bad", out);
    }

    private static List<String> add(List<String> names, String name, Consumer<String> out) {
      names.add(name);
      out.accept(names.toString());
      if (name.equals("bad")) {
        throw new IllegalStateException("A bad name");
      }
      return names;
    }
  }
}
