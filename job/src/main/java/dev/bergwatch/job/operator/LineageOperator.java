package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.lineage.Catalogs;
import dev.bergwatch.analysis.lineage.TableLineage;
import dev.bergwatch.analysis.lineage.TableShape;
import dev.bergwatch.connectors.kafka.KeyedJson;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Runs {@link TableLineage}, keyed by table id. */
@SuppressWarnings("NullAway.Init")
public final class LineageOperator extends KeyedProcessFunction<String, Event, KeyedJson> {
  private static final long serialVersionUID = 1L;

  private final Catalogs catalogs;
  private final boolean reporting;
  private transient TableLineage lineage;
  private transient ValueState<byte[]> stored;

  public LineageOperator(Catalogs catalogs, boolean reporting) {
    this.catalogs = catalogs;
    this.reporting = reporting;
  }

  @Override
  public void open(OpenContext context) {
    lineage = new TableLineage(catalogs, reporting);
    stored =
        getRuntimeContext()
            .getState(new ValueStateDescriptor<>("shape", BytePrimitiveArraySerializer.INSTANCE));
  }

  @Override
  public void processElement(Event event, Context context, Collector<KeyedJson> out)
      throws IOException {
    byte[] bytes = stored.value();
    TableShape before =
        bytes == null
            ? null
            : SimpleVersionedSerialization.readVersionAndDeSerialize(
                new CodecSerializer<>(TableShape.CODEC), bytes);
    TableShape after = lineage.accept(before, event, out::collect);
    if (after == null) {
      stored.clear();
    } else if (!after.equals(before)) {
      stored.update(
          SimpleVersionedSerialization.writeVersionAndSerialize(
              new CodecSerializer<>(TableShape.CODEC), after));
    }
  }
}
