package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.control.ControlSettings;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.source.config.Monitoring;
import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.source.config.SourceNeeds;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.source.enumerator.EnumeratorState;
import dev.bergwatch.connectors.source.enumerator.TableEnumerator;
import dev.bergwatch.connectors.source.reader.TableReader;
import dev.bergwatch.connectors.source.split.SplitBatch;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.flink.CatalogLoader;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Runs the real enumerator and readers as Flink would, but on the test's own thread and clock, and
 * lets the test say when a checkpoint is taken and what fails. State always goes through its
 * serializers.
 */
final class DrivenSource implements AutoCloseable {
  private static final int MAX_STEPS = 5_000;

  static final PollingSettings BRISK =
      new PollingSettings(
          Duration.ofMillis(100),
          10_000,
          Duration.ofMillis(300),
          Duration.ofMillis(600),
          Duration.ZERO,
          true);

  /** What a transactional sink would have committed, and what any sink was handed. */
  final List<Event> committed = new ArrayList<>();

  final List<Event> emitted = new ArrayList<>();
  final List<List<String>> caughtUp = new ArrayList<>();
  final RecordedMetrics metrics = new RecordedMetrics();

  WatchSettings watch = watching(List.of("*"), List.of());
  NotificationSettings notifications = NotificationSettings.NONE;
  ControlSettings control = ControlSettings.NONE;
  Duration transactionTimeout;
  List<Glob> ticked = List.of();
  int parallelism = 2;
  long stepMs = 50;
  long memoryBytes = 256 << 20;

  /** For fetches that hang or pause, which cannot happen on the test's own thread. */
  boolean threads;

  Stored stored = new Stored(null, List.of());

  private final Map<String, CatalogLoader> catalogs = new LinkedHashMap<>();

  /** Iceberg's writers use the real time, so this begins there. Only steps move it. */
  private final AtomicLong nowMs = new AtomicLong(System.currentTimeMillis());

  private final Queue<Runnable> messages = new ArrayDeque<>();
  private final List<Event> uncommitted = new ArrayList<>();
  private final Map<Integer, TableReader> readers = new TreeMap<>();
  private final Map<Integer, DrivenReader> outputs = new HashMap<>();
  private final Map<Integer, List<SplitBatch>> assignedSinceCheckpoint = new HashMap<>();
  private SourceSettings settings;
  private DrivenCoordinator coordinator;
  private TableEnumerator enumerator;
  private long checkpointId;

  /** A checkpoint: the enumerator's state, and each reader's splits. */
  record Stored(byte[] enumerator, List<List<byte[]>> readers) {}

  DrivenSource(CatalogLoader lake) {
    catalogs.put(Lake.NAME, lake);
  }

  DrivenSource(Lake lake) {
    catalog(Lake.NAME, lake);
  }

  static WatchSettings watching(List<String> include, List<String> exclude) {
    return new WatchSettings(
        new TableFilter(Glob.all(include), Glob.all(exclude)),
        TailSettings.DEFAULT.withRewindAfter(Duration.ofSeconds(1)),
        new Overrides<>(List.of()),
        BRISK);
  }

  DrivenSource catalog(String name, Lake lake) {
    catalogs.put(name, new ConfiguredCatalog(name, lake.properties()));
    return this;
  }

  void removeCatalog(String name) {
    catalogs.remove(name);
  }

  void tail(UnaryOperator<TailSettings> change) {
    watch =
        new WatchSettings(
            watch.tables(), change.apply(watch.tail()), watch.overrides(), watch.polling());
  }

  void poll(Duration interval, int perSecond, Duration discoveryInterval) {
    watch =
        new WatchSettings(
            watch.tables(),
            watch.tail(),
            watch.overrides(),
            new PollingSettings(
                interval, perSecond, discoveryInterval, BRISK.dropAfter(), Duration.ZERO, true));
  }

  /** Runs for so long, with checkpoints. */
  DrivenSource runFor(Duration time) {
    long endMs = nowMs() + time.toMillis();
    return until(() -> nowMs() >= endMs);
  }

  void skip(Duration time) {
    nowMs.addAndGet(time.toMillis());
  }

  long nowMs() {
    return nowMs.get();
  }

  /** Starts from the last checkpoint, dealing out the splits afresh as a rescale does. */
  DrivenSource start() {
    caughtUp.clear();
    settings =
        new SourceSettings(
            Map.copyOf(catalogs),
            watch,
            notifications,
            transactionTimeout,
            new SourceNeeds(ticked, Duration.ZERO, List.of("owner")),
            control,
            Monitoring.NONE,
            caughtUp::add);
    coordinator =
        new DrivenCoordinator(
            parallelism,
            new HashMap<>(),
            new ArrayList<>(),
            (reader, event) -> running(reader).handleSourceEvents(overTheWire(event)),
            this::assign);
    EnumeratorState state =
        stored.enumerator() == null
            ? EnumeratorState.empty()
            : unchecked(
                () ->
                    EnumeratorState.CODEC.decode(
                        EnumeratorState.CODEC.version(), stored.enumerator()));
    enumerator = new TableEnumerator(settings, coordinator, state, runtime());
    enumerator.start();
    List<byte[]> all = stored.readers().stream().flatMap(List::stream).toList();
    stored =
        new Stored(
            stored.enumerator(),
            IntStream.range(0, parallelism)
                .mapToObj(
                    reader ->
                        IntStream.range(0, all.size())
                            .filter(i -> i % parallelism == reader)
                            .mapToObj(all::get)
                            .toList())
                .toList());
    startReaders();
    return this;
  }

  /** Ends everything without a last checkpoint. */
  void kill() {
    if (enumerator != null) {
      enumerator.close();
      enumerator = null;
    }
    killReaders();
    assignedSinceCheckpoint.clear();
  }

  /**
   * Flink's usual failover: the readers go back to the last checkpoint, and the enumerator does
   * not.
   */
  void failReaders() {
    killReaders();
    coordinator.registeredReaders().clear();
    assignedSinceCheckpoint.forEach((reader, splits) -> enumerator.addSplitsBack(splits, reader));
    assignedSinceCheckpoint.clear();
    startReaders();
  }

  void tickEnumerator() {
    coordinator.timers().forEach(Runnable::run);
  }

  /** Lets everything run a little, each reader for at most so many calls. */
  void step(int calls) {
    nowMs.addAndGet(stepMs);
    while (!messages.isEmpty()) {
      messages.remove().run();
    }
    tickEnumerator();
    readers.forEach(
        (index, reader) -> {
          int left = calls;
          while (left > 0 && reader.pollNext(outputs.get(index)) == InputStatus.MORE_AVAILABLE) {
            left--;
          }
        });
  }

  void checkpoint() {
    snapshot();
    // The first poll after a checkpoint emits nothing.
    readers.forEach((index, reader) -> reader.pollNext(outputs.get(index)));
  }

  /** A checkpoint that is given up before any reader has heard of it. */
  void abortCheckpoint() {
    enumerator.snapshotState(++checkpointId);
    enumerator.notifyCheckpointAborted(checkpointId);
  }

  /** The readers end, and the enumerator outlives them for as long as the test steps it. */
  void stopWithSavepoint() {
    snapshot();
    killReaders();
  }

  private void snapshot() {
    long id = ++checkpointId;
    byte[] state = unchecked(() -> EnumeratorState.CODEC.encode(enumerator.snapshotState(id)));

    stored =
        new Stored(
            state,
            readers.values().stream()
                .map(reader -> reader.snapshotState(id).stream().map(DrivenSource::bytes).toList())
                .toList());
    assignedSinceCheckpoint.clear();
    committed.addAll(uncommitted);
    uncommitted.clear();
    readers.values().forEach(reader -> reader.notifyCheckpointComplete(id));
    enumerator.notifyCheckpointComplete(id);
  }

  /** Runs, with checkpoints, until the condition holds. */
  DrivenSource until(BooleanSupplier condition) {
    return until(
        () -> {
          step(1000);
          checkpoint();
        },
        condition);
  }

  DrivenSource until(Runnable step, BooleanSupplier condition) {
    for (int steps = 0; !threads; steps++) {
      assertThat(steps).as(() -> "Never got there; so far: " + story()).isLessThan(MAX_STEPS);
      step.run();
      if (condition.getAsBoolean()) {
        return this;
      }
    }
    try {
      await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofSeconds(60))
          .until(
              () -> {
                step.run();
                return condition.getAsBoolean();
              });
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("Never got there; so far: " + story(), e);
    }
    return this;
  }

  DrivenSource untilCaughtUp() {
    return until(() -> !caughtUp.isEmpty());
  }

  /** Until the story has a line, such as {@code table.dropped db.t}. */
  DrivenSource untilTold(String line) {
    return until(() -> story().contains(line));
  }

  /**
   * The committed events of tables' lives, their gaps and their properties, each as type and
   * subject.
   */
  List<String> story() {
    return committed.stream()
        .filter(
            event ->
                event.type().shortName().matches("(table|gap|property)\\..*")
                    && event.type() != EventType.TABLE_CURRENT)
        .map(
            event ->
                event.type().shortName()
                    + " "
                    + event.key().substring(event.key().indexOf('.') + 1))
        .toList();
  }

  List<ChangeEvent> all(EventType type) {
    return committed.stream().filter(event -> event.type() == type).map(Event::decode).toList();
  }

  int storedTables() {
    return stored.readers().stream().mapToInt(List::size).sum();
  }

  @Override
  public void close() {
    kill();
  }

  private void startReaders() {
    for (int i = 0; i < parallelism; i++) {
      int index = i;

      DrivenReader[] self = new DrivenReader[1];
      // Flink drops the messages of a reader that has failed since.
      Consumer<SourceEvent> send =
          event ->
              messages.add(
                  () -> {
                    if (outputs.get(index) == self[0]) {
                      enumerator.handleSourceEvent(index, overTheWire(event));
                    }
                  });
      self[0] = new DrivenReader(index, parallelism, send, this::collect, metrics);
      TableReader reader = new TableReader(settings, self[0], runtime());
      outputs.put(index, self[0]);
      readers.put(index, reader);
      reader.addSplits(stored.readers().get(index).stream().map(DrivenSource::split).toList());
      reader.start();
      coordinator.registeredReaders().put(index, new ReaderInfo(index, "127.0.0.1"));
      enumerator.addReader(index);
    }
  }

  private SourceRuntime runtime() {
    return new SourceRuntime(
        () -> Instant.ofEpochMilli(nowMs.get()),
        threads
            ? Threads.cached("test")
            : org.apache.flink.util.concurrent.Executors.newDirectExecutorService(),
        new SplittableRandom(checkpointId),
        new MemoryBudget(memoryBytes),
        threads ? 256 << 10 : Integer.MAX_VALUE);
  }

  private void killReaders() {
    readers.values().forEach(TableReader::close);
    readers.clear();
    uncommitted.clear();
  }

  private void assign(int reader, List<SplitBatch> splits) {
    assignedSinceCheckpoint.computeIfAbsent(reader, key -> new ArrayList<>()).addAll(splits);
    running(reader)
        .addSplits(splits.stream().map(DrivenSource::bytes).map(DrivenSource::split).toList());
  }

  private TableReader running(int reader) {
    assertThat(readers).as("Flink fails a job if an event misses its task").containsKey(reader);
    return readers.get(reader);
  }

  private void collect(Event event) {
    if (!event.type().internal() && event.type() != EventType.FILE_ADDED) {
      EventSchemas.check(event);
    }
    emitted.add(event);
    uncommitted.add(event);
  }

  private static byte[] bytes(SplitBatch split) {
    return unchecked(() -> SplitBatch.CODEC.encode(split));
  }

  private static SplitBatch split(byte[] bytes) {
    return unchecked(() -> SplitBatch.CODEC.decode(SplitBatch.CODEC.version(), bytes));
  }

  private static SourceEvent overTheWire(SourceEvent event) {
    return unchecked(() -> InstantiationUtil.clone(event));
  }

  static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
