package dev.bergwatch.job.pipeline;

import dev.bergwatch.analysis.lineage.Catalogs;
import dev.bergwatch.analysis.lineage.TableLineage;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.kafka.KeyedJson;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.operator.HttpOperator;
import dev.bergwatch.job.operator.LineageOperator;
import dev.bergwatch.model.event.Event;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The lineage feed, as the pipeline sees it. */
public final class LineageFeed {
  private LineageFeed() {}

  /** Whether the feed needs its topic. */
  public static boolean enabled(Config config) {
    return config.lineage().enabled();
  }

  /** From table events and internal signals to OpenLineage events. */
  public static DataStream<KeyedJson> attach(DataStream<Event> events, Config config) {
    Endpoint http = config.lineage().http().orElse(null);
    boolean reporting = enabled(config) && (config.kafka() != null || http != null);
    DataStream<KeyedJson> lineage =
        events
            .filter(event -> TableLineage.concerns(event.type()))
            .name("Events for lineage")
            .uid("lineage-input")
            .keyBy(Event::tableId, Types.STRING)
            .process(
                new LineageOperator(Catalogs.of(config.catalogs(), config.lineage()), reporting))
            .name("Lineage")
            .uid("lineage-tables");
    lineage
        .transform("Lineage over HTTP", Types.VOID, new HttpOperator(http))
        .uid("lineage-http")
        .forceNonParallel()
        // Chained, it would be saved with its neighbour's maximum parallelism, and refuse a
        // rescale.
        .startNewChain();
    return lineage;
  }
}
