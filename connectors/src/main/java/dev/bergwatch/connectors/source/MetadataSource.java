package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.source.config.CaughtUpAction;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.source.enumerator.EnumeratorState;
import dev.bergwatch.connectors.source.enumerator.TableEnumerator;
import dev.bergwatch.connectors.source.reader.TableReader;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.policy.Glob;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/**
 * The changes of Iceberg tables, in order for each table.
 *
 * <p>The job must take checkpoints: a table's first events, a rename or a drop go out only once a
 * checkpoint holds the decision.
 */
public final class MetadataSource
    implements Source<Event, TableSplit, EnumeratorState>, ResultTypeQueryable<Event> {
  private static final long serialVersionUID = 1L;

  private final SourceSettings settings;

  private MetadataSource(SourceSettings settings) {
    this.settings = settings;
  }

  public static Builder builder() {
    return new Builder();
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
  public SourceReader<Event, TableSplit> createReader(SourceReaderContext context) {
    // The readers of one task manager have a quarter of its heap between them.
    int slots = context.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS);
    MemoryBudget memory = MemoryBudget.ofHeap(4 * Math.min(slots, context.currentParallelism()));
    return new TableReader(settings, context, SourceRuntime.system("fetch", memory));
  }

  @Override
  public SplitEnumerator<TableSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<TableSplit> context) {
    return restoreEnumerator(context, new EnumeratorState(List.of(), List.of()));
  }

  @Override
  public SplitEnumerator<TableSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<TableSplit> context, EnumeratorState state) {
    return new TableEnumerator(
        settings, context, state, SourceRuntime.system("discovery", MemoryBudget.ofHeap(8)));
  }

  @Override
  public SimpleVersionedSerializer<TableSplit> getSplitSerializer() {
    return new CodecSerializer<>(TableSplit.CODEC);
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return new CodecSerializer<>(EnumeratorState.CODEC);
  }

  /** Needs at least one catalog. By default it watches every table, from its head. */
  public static final class Builder {
    private final Map<String, CatalogLoader> catalogs = new LinkedHashMap<>();
    private WatchSettings watch = WatchSettings.ALL;
    private @Nullable Duration transactionTimeout;
    private List<Glob> tickedTables = List.of();
    private Duration tickInterval = Duration.ZERO;
    private @Nullable CaughtUpAction onCaughtUp;

    private Builder() {}

    /**
     * The name is the first part of each table's name, and part of its id: keep it between runs.
     */
    public Builder catalog(String name, CatalogLoader loader) {
      if (name.isEmpty() || catalogs.putIfAbsent(name, loader) != null) {
        throw new IllegalArgumentException(
            "Each catalog needs a name of its own, but got '" + name + "'");
      }
      return this;
    }

    public Builder watch(WatchSettings tables) {
      this.watch = tables;
      return this;
    }

    /**
     * For a transactional sink. If a restored checkpoint's transaction may have outlived this, its
     * tables get a {@code delivery_uncertain} gap.
     */
    public Builder transactionTimeout(@Nullable Duration timeout) {
      this.transactionTimeout = timeout;
      return this;
    }

    /** Asks for a {@code table.current} signal after polls of these tables, at most this often. */
    public Builder currencyTicks(List<Glob> tables, Duration interval) {
      this.tickedTables = List.copyOf(tables);
      this.tickInterval = interval;
      return this;
    }

    /**
     * Runs once, on the JobManager, when every table has been reported up to its head or is
     * failing, and a checkpoint holds that. It is given a line for each catalog or table that is
     * failing.
     */
    public Builder onCaughtUp(CaughtUpAction action) {
      this.onCaughtUp = action;
      return this;
    }

    public MetadataSource build() {
      if (catalogs.isEmpty()) {
        throw new IllegalStateException("There is nothing to watch: add a catalog");
      }
      return new MetadataSource(
          new SourceSettings(
              new LinkedHashMap<>(catalogs),
              watch,
              transactionTimeout,
              tickedTables,
              tickInterval,
              onCaughtUp));
    }
  }
}
