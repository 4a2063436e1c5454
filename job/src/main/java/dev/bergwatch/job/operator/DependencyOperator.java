package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.analysis.dependencies.CommitInputs;
import dev.bergwatch.analysis.dependencies.Dependencies;
import dev.bergwatch.analysis.dependencies.NameHistory;
import dev.bergwatch.analysis.dependencies.Reader;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs {@link Dependencies} in one task. Its input has a single key, which is there for the timers.
 */
@SuppressWarnings("NullAway.Init")
public final class DependencyOperator extends GuardedOperator<Event> {
  private static final long serialVersionUID = 1L;
  private static final long REVIEW_MS = 1000;

  private final CommitInputs commitInputs;
  private final Duration takeover;
  private transient ListState<Reader> readers;
  private transient ListState<NameHistory> names;
  private transient Dependencies dependencies;

  /**
   * @param takeover how long a name may be vacant while another table is swapped in
   */
  public DependencyOperator(AlertSettings alerts, CommitInputs commitInputs, Duration takeover) {
    super("dependencies", alerts);
    this.commitInputs = commitInputs;
    this.takeover = takeover;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    readers =
        new CodecSerializer<>(Reader.CODEC).listState(context.getOperatorStateStore(), "readers");
    names =
        new CodecSerializer<>(NameHistory.CODEC)
            .listState(context.getOperatorStateStore(), "names");
    dependencies = new Dependencies(alerts, commitInputs, takeover, readers.get(), names.get());
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    readers.update(dependencies.readers());
    names.update(dependencies.names());
  }

  /** An alert that cannot be added to is delivered as it is. */
  @Override
  public void processElement(StreamRecord<Event> element) {
    Event event = element.getValue();
    boolean done =
        runThenEmit(Call.of(event, now()), out -> dependencies.accept(event, now(), out));
    if (event.type().route() != EventType.Route.ALERT) {
      wakeAfter(now(), REVIEW_MS);
    } else if (!done) {
      emit(event);
    }
  }

  @Override
  protected void onTimer(Call call) {
    runThenEmit(
        call,
        out -> {
          if (dependencies.review(call.nowMs(), out)) {
            wakeAfter(call.nowMs(), REVIEW_MS);
          }
        });
  }

  /** At the end of {@code run --once}, when tables and views have both caught up. */
  @Override
  public void finish() {
    dependencies.finish(now(), this::emit);
  }
}
