package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.notification.Notifications;
import dev.bergwatch.connectors.notification.StatusPage;
import dev.bergwatch.connectors.source.split.HintBatch;
import dev.bergwatch.connectors.source.split.HintReceipt;
import dev.bergwatch.connectors.source.split.SplitBatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * Takes hints from notifications and sweeps to every reader, and to discovery where they may be
 * about a new table. For the coordinator's thread. A hint that is lost costs time, and no event.
 */
final class HintRelay implements SweepLoop.Listener, AutoCloseable {
  /** Notifications that wait for the next tick, or for the readers to start. More are dropped. */
  private static final int MAX_WAITING = 20_000;

  /** A reader that is stuck gets no more notifications than this, and holds up further sweeps. */
  private static final int MAX_UNANSWERED_BATCHES = 100;

  private static final int MAX_FOLDERS = 10_000;

  private final SplitEnumeratorContext<SplitBatch> context;
  private final Map<String, Discovery> discoveries;
  private final Map<String, SweepLoop> sweeps;
  private final BlockingQueue<Hint> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  private final Notifications notifications;
  private final Map<Integer, Integer> unanswered = new HashMap<>();

  /**
   * The readers that have no table in a folder. If that is all of them, it may be a new table's.
   */
  private final Map<Folder, Set<Integer>> unknownTo = new LinkedHashMap<>();

  private record Folder(String catalog, String path) {}

  HintRelay(
      NotificationSettings settings,
      HintPositions positions,
      Map<String, Supplier<StatusPage>> pages,
      SplitEnumeratorContext<SplitBatch> context,
      Map<String, Discovery> discoveries,
      Map<String, SweepLoop> sweeps) {
    this.context = context;
    this.discoveries = discoveries;
    this.sweeps = sweeps;
    this.notifications =
        Notifications.start(
            settings,
            positions.topics(),
            pages,
            context.metricGroup().addGroup("bergwatch"),
            waiting::offer);
  }

  void advance() {
    boolean allThere = context.registeredReaders().size() == context.currentParallelism();
    if (allThere && !waiting.isEmpty()) {
      Set<Hint> hints = new LinkedHashSet<>();
      waiting.drainTo(hints);
      hints.stream().collect(Collectors.groupingBy(Hint::catalog)).forEach(this::notified);
    }
    boolean ready =
        allThere && context.registeredReaders().keySet().stream().noneMatch(this::isStuck);
    sweeps.values().forEach(loop -> loop.advance(ready, this));
  }

  void readerStarted(int reader) {
    unanswered.remove(reader);
    sweeps.values().forEach(SweepLoop::hintAtAll);
  }

  /** A reader has just been given a table under this name, or has renamed one to it. */
  void nameTaken(TableName name) {
    Optional.ofNullable(sweeps.get(name.catalog())).ifPresent(loop -> loop.hintAt(name));
  }

  void answered(int reader, HintReceipt receipt) {
    unanswered.merge(reader, -1, Integer::sum);
    for (String path : receipt.unknownFolders()) {
      Folder folder = new Folder(receipt.catalog(), path);
      Set<Integer> readers = unknownTo.computeIfAbsent(folder, key -> new HashSet<>());
      readers.add(reader);
      if (readers.size() == context.currentParallelism()) {
        unknownTo.remove(folder);
        discoveryOf(folder.catalog()).hintedAtUnknown(path);
      } else if (unknownTo.size() > MAX_FOLDERS) {
        unknownTo.remove(unknownTo.keySet().iterator().next());
      }
    }
  }

  boolean isSweeping(String catalog) {
    return Optional.ofNullable(sweeps.get(catalog)).filter(SweepLoop::isWorking).isPresent();
  }

  double sweepsShare(String catalog) {
    return Optional.ofNullable(sweeps.get(catalog)).map(SweepLoop::share).orElse(0.0);
  }

  HintPositions positions() {
    Map<String, String> logs = new TreeMap<>();
    sweeps.forEach(
        (catalog, loop) ->
            Optional.ofNullable(loop.position()).ifPresent(hash -> logs.put(catalog, hash)));
    return new HintPositions(notifications.positions(), logs);
  }

  @Override
  public void swept(String catalog, List<Hint> hints, HintBatch.@Nullable SweepEnd end) {
    tellDiscovery(catalog, hints.stream().filter(hint -> hint.metadataFile() != null).toList());
    List<List<Hint>> batches = hints.isEmpty() ? List.of(List.of()) : batches(hints);
    for (int i = 0; i < batches.size(); i++) {
      HintBatch batch =
          new HintBatch(catalog, batches.get(i), true, i == batches.size() - 1 ? end : null);
      context.registeredReaders().keySet().forEach(reader -> send(reader, batch));
    }
  }

  @Override
  public void sweepsFailed(String catalog) {
    discoveryOf(catalog).sweepsFailed();
  }

  @Override
  public void close() {
    notifications.close();
    sweeps.values().forEach(SweepLoop::close);
  }

  private void notified(String catalog, List<Hint> hints) {
    tellDiscovery(catalog, hints);
    for (List<Hint> some : batches(hints)) {
      HintBatch batch = new HintBatch(catalog, some, false, null);
      context.registeredReaders().keySet().stream()
          .filter(reader -> !isStuck(reader))
          .forEach(reader -> send(reader, batch));
    }
  }

  private void tellDiscovery(String catalog, List<Hint> hints) {
    for (Hint hint : hints) {
      if (hint.name() != null) {
        discoveryOf(catalog).hinted(hint.name(), hint.lifecycle());
      }
    }
  }

  private void send(int reader, HintBatch batch) {
    unanswered.merge(reader, 1, Integer::sum);
    context.sendEventToSourceReader(reader, batch);
  }

  private boolean isStuck(int reader) {
    return unanswered.getOrDefault(reader, 0) >= MAX_UNANSWERED_BATCHES;
  }

  private Discovery discoveryOf(String catalog) {
    return requireNonNull(discoveries.get(catalog));
  }

  private static List<List<Hint>> batches(List<Hint> hints) {
    return IntStream.iterate(0, from -> from < hints.size(), from -> from + HintBatch.MAX_HINTS)
        .mapToObj(
            from ->
                List.copyOf(
                    hints.subList(from, Math.min(hints.size(), from + HintBatch.MAX_HINTS))))
        .toList();
  }
}
