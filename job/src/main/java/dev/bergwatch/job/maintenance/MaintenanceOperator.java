package dev.bergwatch.job.maintenance;

import dev.bergwatch.analysis.maintenance.LiveTables;
import dev.bergwatch.analysis.maintenance.MaintenancePlanner;
import dev.bergwatch.analysis.maintenance.MaintenanceSettings;
import dev.bergwatch.analysis.maintenance.MaintenanceState;
import dev.bergwatch.analysis.maintenance.MaintenanceStates;
import dev.bergwatch.analysis.maintenance.MaintenanceTrigger;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.operator.GuardedOperator;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link MaintenanceTrigger} on keyed state. It visits every table after a restore, and has
 * one clock for all of them, by which it limits the rate.
 */
@SuppressWarnings("NullAway.Init")
public final class MaintenanceOperator extends GuardedOperator<Event> implements MaintenanceStates {
  private static final long serialVersionUID = 1L;
  private static final String STATE = "ledger";
  private static final long TICK_MS = 100;
  private static final int TICKS_PER_COUNT = 10;
  private static final long MAX_DRAIN_MS = 60_000;

  private final MaintenanceSettings settings;
  private final WatchSettings watch;
  private final List<ConfiguredCatalog> catalogs;

  private transient @Nullable LiveTables tables;
  private transient MaintenanceTrigger trigger;
  private transient Ledger ledger;
  private transient long ticks;
  private transient volatile int tablesDue;

  public MaintenanceOperator(Config config) {
    super("maintenance", config.alerts());
    this.settings = config.maintenance();
    this.watch = config.watch();
    this.catalogs = config.configuredCatalogs();
  }

  @Override
  public void open() throws Exception {
    super.open();
    ValueState<byte[]> stored =
        getPartitionedState(new ValueStateDescriptor<>(STATE, new LedgerSerializer()));
    ledger =
        new Ledger(
            tableId -> {
              setCurrentKey(tableId);
              return stored;
            });
    MetricGroup metrics = metrics();
    Counter requested = metrics.counter("maintenanceRequested");
    Counter resolved = metrics.counter("maintenanceResolved");
    MaintenanceSettings.Limits limits = settings.limits();
    // Twice the threads, because a check that timed out may be stuck where no interrupt reaches.
    tables =
        new LiveTables(
            catalogs,
            new MaintenancePlanner(settings, watch.tail().masking()),
            Threads.pool("maintenance", 2 * limits.concurrentChecks()));
    trigger =
        new MaintenanceTrigger(
            settings,
            watch,
            getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks(),
            this,
            tables,
            guard,
            event -> {
              if (event.type() == EventType.ALERT_RAISED) {
                emitFailure(event);
              } else if (event.type() == EventType.MAINTENANCE_DESCRIBED) {
                emit(event);
              } else {
                (event.type() == EventType.MAINTENANCE_REQUESTED ? requested : resolved).inc();
                emit(event);
              }
            });
    metrics.gauge("maintenanceChecks", trigger::checks);
    metrics.gauge("maintenanceCheckFailures", trigger::failures);
    metrics.gauge("maintenanceTablesDue", () -> tablesDue);

    List<String> restored;
    try (Stream<String> keys =
        this.<String>getKeyedStateBackend().getKeys(STATE, VoidNamespace.INSTANCE)) {
      restored = keys.toList();
    }
    restored.forEach(tableId -> trigger.restore(tableId, now()));
    tickLater();
  }

  @Override
  public void processElement(StreamRecord<Event> element) {
    trigger.accept(element.getValue(), now());
  }

  /** Flink calls this before it takes the keyed state. */
  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    ledger.save();
  }

  /**
   * The end of {@code run --once}: what is due is finished, and the rest waits for the next run.
   */
  @Override
  public void finish() {
    long startMs = now();
    trigger.hurry(startMs);
    while (trigger.busy(startMs)
        && now() < startMs + MAX_DRAIN_MS
        && !Thread.currentThread().isInterrupted()) {
      tick();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  @Override
  public void close() throws Exception {
    if (tables != null) {
      tables.close();
    }
    super.close();
  }

  @Override
  public @Nullable MaintenanceState get(String tableId) {
    return ledger.get(tableId);
  }

  @Override
  public void put(String tableId, @Nullable MaintenanceState state) {
    ledger.put(tableId, state);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  private void tickLater() {
    getProcessingTimeService()
        .registerTimer(
            now() + TICK_MS,
            time -> {
              tick();
              tickLater();
            });
  }

  private void tick() {
    trigger.tick(now());
    // Counting visits every table that is due, and at first sight that is all of them.
    if (ticks++ % TICKS_PER_COUNT == 0) {
      tablesDue = trigger.tablesDue(now());
    }
  }
}
