package dev.bergwatch.job.operator;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/**
 * Drops a command's signal or answer that the restored checkpoint already holds. The enumerator has
 * the first reader emit them until it hears of that checkpoint, which is only after taking it.
 */
@SuppressWarnings("NullAway.Init")
public final class CommandsOnce extends RichFilterFunction<Event> implements CheckpointedFunction {
  private static final long serialVersionUID = 1L;

  /** Two for each command that can be open, with room to spare. */
  private static final int MAX_REMEMBERED = 256;

  private transient ListState<String> stored;

  /** Event ids, oldest first. */
  private transient Set<String> passed;

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    // A union, so that a rescale leaves them with the first reader.
    stored =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("passed", Types.STRING));
    passed = new LinkedHashSet<>();
    if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      stored.get().forEach(passed::add);
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    stored.update(List.copyOf(passed));
  }

  @Override
  public boolean filter(Event event) {
    if (event.type() != EventType.COMMAND_TAKEN && event.type() != EventType.COMMAND_COMPLETED) {
      return true;
    }
    boolean first = passed.add(event.id());
    if (passed.size() > MAX_REMEMBERED) {
      passed.remove(passed.iterator().next());
    }
    return first;
  }
}
