package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.RateLimiter;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.storage.ParseMemory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;

/** Loads some names side by side, to learn which tables they are. For the coordinator's thread. */
final class TableLoads {
  private static final int MAX_CONCURRENT = 16;

  private final CatalogClient client;
  private final WatchSettings watch;
  private final SourceRuntime runtime;
  private final long patienceMs;
  private final Deque<TableName> waiting;
  private final Map<TableName, Future<Loaded>> running = new HashMap<>();
  private final Map<TableName, Loaded> results = new HashMap<>();
  private long progressMs;

  /**
   * Once nothing has happened for {@code patience}, the names that are left count as unreadable.
   */
  TableLoads(
      Set<TableName> names,
      Duration patience,
      CatalogClient client,
      WatchSettings watch,
      SourceRuntime runtime) {
    this.watch = watch;
    this.client = client;
    this.runtime = runtime;
    this.patienceMs = patience.toMillis();
    this.waiting = new ArrayDeque<>(names);
    this.progressMs = runtime.clock().millis();
    names.forEach(name -> results.put(name, Loaded.UNREADABLE));
  }

  /** Starts what the rate allows. Gives the results once there will be no more. */
  Optional<Map<TableName, Loaded>> advance(RateLimiter rate) {
    long nowMs = runtime.clock().millis();
    for (TableName name : List.copyOf(running.keySet())) {
      if (requireNonNull(running.get(name)).isDone()) {
        results.put(name, Threads.join(running.remove(name)));
        // While answers keep coming the catalog is slow, not hung.
        progressMs = nowMs;
      }
    }
    while (!waiting.isEmpty() && running.size() < MAX_CONCURRENT && rate.tryAcquire(nowMs)) {
      TableName name = waiting.remove();
      running.put(name, runtime.executor().submit(() -> load(name)));
      progressMs = nowMs;
    }
    if ((waiting.isEmpty() && running.isEmpty()) || nowMs - progressMs > patienceMs) {
      // Not interrupted: one that is still loading classes would leave them broken for good.
      running.values().forEach(load -> load.cancel(false));
      return Optional.of(results);
    }
    return Optional.empty();
  }

  private Loaded load(TableName name) {
    try (MemoryBudget.Lease memory = runtime.memory().lease()) {
      return ParseMemory.charging(memory, 0, () -> client.poll(name, null))
              instanceof Poll.Found found
          ? Loaded.of(found, watch.settingsOf(name.key()), runtime.clock())
          : Loaded.MISSING;
    } catch (RuntimeException | LinkageError | VirtualMachineError | AssertionError e) {
      // The table's reader meets the same failure, and reports it.
      return Loaded.UNREADABLE;
    }
  }
}
