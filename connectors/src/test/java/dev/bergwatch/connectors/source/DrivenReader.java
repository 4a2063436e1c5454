package dev.bergwatch.connectors.source;

import dev.bergwatch.model.event.Event;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.runtime.metrics.groups.InternalSourceReaderMetricGroup;
import org.apache.flink.util.UserCodeClassLoader;

/** Flink's side of one reader. */
record DrivenReader(
    int index,
    int readers,
    Consumer<SourceEvent> coordinator,
    Consumer<Event> out,
    MetricGroup metrics)
    implements SourceReaderContext, ReaderOutput<Event> {

  @Override
  public SourceReaderMetricGroup metricGroup() {
    return InternalSourceReaderMetricGroup.mock(metrics);
  }

  @Override
  public int getIndexOfSubtask() {
    return index;
  }

  @Override
  public int currentParallelism() {
    return readers;
  }

  @Override
  public void sendSourceEventToCoordinator(SourceEvent event) {
    coordinator.accept(event);
  }

  @Override
  public void collect(Event event) {
    out.accept(event);
  }

  @Override
  public void collect(Event event, long timestamp) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Configuration getConfiguration() {
    throw new UnsupportedOperationException();
  }

  @Override
  public String getLocalHostName() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void sendSplitRequest() {
    throw new UnsupportedOperationException();
  }

  @Override
  public UserCodeClassLoader getUserCodeClassLoader() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void markIdle() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void markActive() {
    throw new UnsupportedOperationException();
  }

  @Override
  public SourceOutput<Event> createOutputForSplit(String splitId) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void releaseOutputForSplit(String splitId) {
    throw new UnsupportedOperationException();
  }
}
