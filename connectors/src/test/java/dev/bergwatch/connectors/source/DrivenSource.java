package dev.bergwatch.connectors.source;

import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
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
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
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
 * Runs the real enumerator and readers as Flink would, but lets a test say when a checkpoint is
 * taken and what fails. State always goes through its serializers.
 */
final class DrivenSource implements AutoCloseable {
  /** Reader time runs this much faster, so that reports and retries come soon. */
  private static final int SPEED = 10;

  static final PollingSettings BRISK =
      new PollingSettings(
          Duration.ofMillis(100),
          10_000,
          Duration.ofMillis(30),
          Duration.ofMillis(60),
          Duration.ZERO);

  /** What a transactional sink would have committed, and what any sink was handed. */
  final List<Event> committed = new ArrayList<>();

  final List<Event> emitted = new ArrayList<>();
  final List<List<String>> caughtUp = new ArrayList<>();
  WatchSettings watch = watching(List.of("*"), List.of());
  Duration transactionTimeout;
  List<Glob> ticked = List.of();
  int parallelism = 2;
  Stored stored = new Stored(null, List.of());

  private final Map<String, CatalogLoader> catalogs = new LinkedHashMap<>();
  private final long bornMs = System.currentTimeMillis();
  private long skippedMs;
  private final InstantSource clock =
      () ->
          Instant.ofEpochMilli(bornMs + (System.currentTimeMillis() - bornMs) * SPEED + skippedMs);
  private final List<Event> uncommitted = new ArrayList<>();
  private final Map<Integer, TableReader> readers = new TreeMap<>();
  private final Map<Integer, DrivenReader> outputs = new HashMap<>();
  private final Map<Integer, List<TableSplit>> assignedSinceCheckpoint = new HashMap<>();
  private SourceSettings settings;
  private DrivenCoordinator coordinator;
  private TableEnumerator enumerator;
  private long checkpointId;

  /** A checkpoint: the enumerator's state, and each reader's splits. */
  record Stored(byte[] enumerator, List<List<byte[]>> readers) {}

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

  void skip(Duration time) {
    skippedMs += time.toMillis();
  }

  /** Starts from the last checkpoint, dealing out the splits afresh as a rescale does. */
  DrivenSource start() {
    caughtUp.clear();
    settings =
        new SourceSettings(
            Map.copyOf(catalogs), watch, transactionTimeout, ticked, Duration.ZERO, caughtUp::add);
    coordinator =
        new DrivenCoordinator(
            parallelism,
            new HashMap<>(),
            new ConcurrentLinkedQueue<>(),
            (reader, event) -> readers.get(reader).handleSourceEvents(overTheWire(event)),
            this::assign);
    EnumeratorState state =
        stored.enumerator() == null
            ? EnumeratorState.of(List.of(), List.of())
            : unchecked(() -> new EnumeratorState.Serializer().deserialize(1, stored.enumerator()));
    enumerator = new TableEnumerator(settings, coordinator, state);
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

  /** Lets everything run a little, each reader for at most so many calls. */
  void step(int calls) {
    for (Runnable task = coordinator.tasks().poll();
        task != null;
        task = coordinator.tasks().poll()) {
      task.run();
    }
    readers.forEach(
        (index, reader) -> {
          int left = calls;
          while (left > 0 && reader.pollNext(outputs.get(index)) == InputStatus.MORE_AVAILABLE) {
            left--;
          }
        });
  }

  void checkpoint() {
    long id = ++checkpointId;
    byte[] state = new EnumeratorState.Serializer().serialize(enumerator.snapshotState(id));
    TableSplit.Serializer serializer = new TableSplit.Serializer();
    stored =
        new Stored(
            state,
            readers.values().stream()
                .map(
                    reader -> reader.snapshotState(id).stream().map(serializer::serialize).toList())
                .toList());
    assignedSinceCheckpoint.clear();
    committed.addAll(uncommitted);
    uncommitted.clear();
    readers.values().forEach(reader -> reader.notifyCheckpointComplete(id));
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
    try {
      await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(2))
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
      Queue<Runnable> tasks = coordinator.tasks();
      DrivenReader[] self = new DrivenReader[1];
      // Flink drops the messages of a reader that has failed since.
      Consumer<SourceEvent> send =
          event ->
              tasks.add(
                  () -> {
                    if (outputs.get(index) == self[0]) {
                      enumerator.handleSourceEvent(index, overTheWire(event));
                    }
                  });
      self[0] = new DrivenReader(index, parallelism, send, this::collect);
      TableReader reader = new TableReader(settings, self[0], clock);
      outputs.put(index, self[0]);
      readers.put(index, reader);
      reader.addSplits(stored.readers().get(index).stream().map(DrivenSource::split).toList());
      reader.start();
      coordinator.registeredReaders().put(index, new ReaderInfo(index, "127.0.0.1"));
      enumerator.addReader(index);
    }
  }

  private void killReaders() {
    readers.values().forEach(TableReader::close);
    readers.clear();
    uncommitted.clear();
  }

  private void assign(int reader, List<TableSplit> splits) {
    assignedSinceCheckpoint.computeIfAbsent(reader, key -> new ArrayList<>()).addAll(splits);
    readers
        .get(reader)
        .addSplits(
            splits.stream()
                .map(new TableSplit.Serializer()::serialize)
                .map(DrivenSource::split)
                .toList());
  }

  private void collect(Event event) {
    if (!event.type().internal() && event.type() != EventType.FILE_ADDED) {
      EventSchemas.check(event);
    }
    emitted.add(event);
    uncommitted.add(event);
  }

  private static TableSplit split(byte[] bytes) {
    return unchecked(() -> new TableSplit.Serializer().deserialize(1, bytes));
  }

  private static SourceEvent overTheWire(SourceEvent event) {
    return unchecked(() -> InstantiationUtil.clone(event));
  }

  private static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
