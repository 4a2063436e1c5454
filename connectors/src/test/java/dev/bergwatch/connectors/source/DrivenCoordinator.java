package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.source.split.SplitBatch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** Flink's side of the enumerator. Its periodic calls are made by whoever runs {@code timers}. */
record DrivenCoordinator(
    int currentParallelism,
    Map<Integer, ReaderInfo> registeredReaders,
    List<Runnable> timers,
    BiConsumer<Integer, SourceEvent> events,
    BiConsumer<Integer, List<SplitBatch>> splits)
    implements SplitEnumeratorContext<SplitBatch> {

  @Override
  public void sendEventToSourceReader(int reader, SourceEvent event) {
    assertThat(registeredReaders).containsKey(reader);
    events.accept(reader, event);
  }

  @Override
  public void assignSplits(SplitsAssignment<SplitBatch> assignment) {
    assertThat(registeredReaders.keySet()).containsAll(assignment.assignment().keySet());
    assignment.assignment().forEach(splits);
  }

  @Override
  public void runInCoordinatorThread(Runnable task) {
    throw new UnsupportedOperationException();
  }

  @Override
  public SplitEnumeratorMetricGroup metricGroup() {
    return UnregisteredMetricsGroup.createSplitEnumeratorMetricGroup();
  }

  @Override
  public void signalNoMoreSplits(int reader) {
    throw new UnsupportedOperationException();
  }

  @Override
  public <T> void callAsync(Callable<T> callable, BiConsumer<T, Throwable> handler) {
    throw new UnsupportedOperationException();
  }

  @Override
  public <T> void callAsync(
      Callable<T> callable, BiConsumer<T, Throwable> handler, long delay, long period) {
    timers.add(() -> handler.accept(DrivenSource.unchecked(callable), null));
  }
}
