package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.enumerator.EnumeratorState;
import dev.bergwatch.connectors.source.enumerator.TableEnumerator;
import dev.bergwatch.connectors.source.reader.TableReader;
import dev.bergwatch.connectors.source.split.SplitBatch;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The changes of Iceberg tables, in order for each table.
 *
 * <p>The job must take checkpoints: a table's first events, a rename or a drop go out only once a
 * checkpoint holds the decision.
 */
public final class MetadataSource
    implements Source<Event, SplitBatch, EnumeratorState>, ResultTypeQueryable<Event> {
  private static final long serialVersionUID = 1L;

  private final SourceSettings settings;

  public MetadataSource(SourceSettings settings) {
    this.settings = settings;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public TypeInformation<Event> getProducedType() {
    return TypeInformation.of(Event.class);
  }

  @Override
  public SourceReader<Event, SplitBatch> createReader(SourceReaderContext context) {
    // The readers of one task manager have a quarter of its heap between them.
    int slots = context.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS);
    MemoryBudget memory = MemoryBudget.ofHeap(4 * Math.min(slots, context.currentParallelism()));
    return new TableReader(settings, context, SourceRuntime.system("fetch", memory));
  }

  @Override
  public SplitEnumerator<SplitBatch, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<SplitBatch> context) {
    return restoreEnumerator(context, EnumeratorState.empty());
  }

  @Override
  public SplitEnumerator<SplitBatch, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<SplitBatch> context, EnumeratorState state) {
    return new TableEnumerator(
        settings, context, state, SourceRuntime.system("discovery", MemoryBudget.ofHeap(8)));
  }

  @Override
  public SimpleVersionedSerializer<SplitBatch> getSplitSerializer() {
    return new CodecSerializer<>(SplitBatch.CODEC);
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return new CodecSerializer<>(EnumeratorState.CODEC);
  }
}
