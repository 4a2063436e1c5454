package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.FeedGuard;
import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.analysis.feed.HoldingFeed;
import dev.bergwatch.analysis.feed.TableFeed;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link TableFeed}, keyed by table id. Each call gets a freshly decoded state, and its
 * output is held back until it returns, so one that throws leaves no trace but the guard's.
 */
@SuppressWarnings("NullAway.Init")
public final class FeedOperator<S, O> extends GuardedOperator<O> {
  private static final long serialVersionUID = 1L;

  /** Bounds a table's timers, however many a backlog asks for. */
  private static final long TIMER_STEP_MS = 1000;

  private final String stateName;
  private final SerializableFunction<MetricGroup, TableFeed<S, O>> factory;
  private transient TableFeed<S, O> feed;
  private transient ValueState<byte[]> stored;

  /** The feed is made where it runs, since compiled rules cannot travel in a job graph. */
  public FeedOperator(
      String name,
      AlertSettings alerts,
      String stateName,
      SerializableFunction<MetricGroup, TableFeed<S, O>> factory) {
    super(name, alerts);
    this.stateName = stateName;
    this.factory = factory;
  }

  @Override
  public void open() throws Exception {
    super.open();
    feed = factory.apply(metrics());
    stored =
        getPartitionedState(
            new ValueStateDescriptor<>(stateName, BytePrimitiveArraySerializer.INSTANCE));
  }

  @Override
  public void processElement(StreamRecord<Event> element) throws IOException {
    Event event = element.getValue();
    run(Call.of(event, now()), (state, out) -> feed.accept(state, event, now(), out));
  }

  @Override
  protected void onTimer(Call call) throws IOException {
    run(call, (state, out) -> state == null ? null : feed.onTimer(state, call.nowMs(), out));
  }

  /** At the end of {@code run --once}. At any other stop, what is held is in the savepoint. */
  @Override
  public void finish() throws IOException {
    if (!(feed instanceof HoldingFeed<S, O> holding)) {
      return;
    }
    List<String> tables;
    // A copy, since the backend's stream does not survive a change of the state.
    try (Stream<String> keys =
        this.<String>getKeyedStateBackend().getKeys(stateName, VoidNamespace.INSTANCE)) {
      tables = keys.toList();
    }
    for (String table : tables) {
      setCurrentKey(table);
      run(
          new Call(table, FeedGuard.ANY_TABLE, null, now()),
          (state, out) -> state == null ? null : holding.flush(state, out));
    }
  }

  private OptionalLong timerOf(@Nullable S state) {
    OptionalLong wanted = state == null ? OptionalLong.empty() : feed.timerMs(state);
    return wanted.isEmpty() || feed instanceof HoldingFeed
        ? wanted
        : OptionalLong.of(stepAfter(wanted.getAsLong(), TIMER_STEP_MS));
  }

  private void run(Call call, BiFunction<@Nullable S, Consumer<O>, @Nullable S> step)
      throws IOException {
    byte[] bytes = stored.value();
    S before = bytes == null ? null : decode(bytes);
    OptionalLong oldTimer = timerOf(before);
    AtomicReference<@Nullable S> result = new AtomicReference<>();
    List<O> out = new ArrayList<>();
    if (!guard.run(call, this::emitFailure, () -> result.set(step.apply(before, out::add)))) {
      return;
    }
    S after = result.get();
    if (after == null) {
      stored.clear();
    } else {
      stored.update(encode(after));
    }
    OptionalLong timer = timerOf(after);
    timer.ifPresent(this::setTimer);
    if (!timer.equals(oldTimer)) {
      // Or a table that is gone would stay in every checkpoint until its time came.
      oldTimer.ifPresent(this::deleteTimer);
    }
    out.forEach(this::emit);
  }

  /** The format's number in one byte, then the value. */
  private byte[] encode(S state) throws IOException {
    byte[] value = feed.codec().encode(state);
    return ByteBuffer.allocate(1 + value.length)
        .put((byte) feed.codec().version())
        .put(value)
        .array();
  }

  /** Release 0.1.0 wrote Flink's header of eight bytes, of which the first is zero. */
  private S decode(byte[] bytes) throws IOException {
    return bytes[0] == 0
        ? SimpleVersionedSerialization.readVersionAndDeSerialize(
            new CodecSerializer<>(feed.codec()), bytes)
        : feed.codec().decode(bytes[0], Arrays.copyOfRange(bytes, 1, bytes.length));
  }
}
