package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.event.Event;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where fetches leave their events for the task's thread. They are served in turn, so a large
 * commit delays another table's change by one batch. Each fetch bounds what it has in here.
 */
final class FetchQueue {
  private final Map<FetchTask, Queue<Batch>> batches = new LinkedHashMap<>();
  private CompletableFuture<@Nullable Void> available = new CompletableFuture<>();

  /** An event, or none, and the cursor after it. */
  record Step(@Nullable Event event, Cursor after) {}

  /**
   * Consecutive steps of one fetch.
   *
   * @param result set on its last batch
   */
  record Batch(FetchTask task, List<Step> steps, int bytes, @Nullable FetchResult result) {}

  void put(Batch batch) {
    synchronized (this) {
      batches.computeIfAbsent(batch.task(), task -> new ArrayDeque<>()).add(batch);
    }
    wake();
  }

  synchronized @Nullable Batch poll() {
    if (batches.isEmpty()) {
      return null;
    }
    FetchTask next = batches.keySet().iterator().next();
    Queue<Batch> own = requireNonNull(batches.remove(next));
    if (own.size() > 1) {
      batches.put(next, own);
    }
    return own.remove();
  }

  /** Has the task's thread look in, even if there is no batch. */
  void wake() {
    CompletableFuture<@Nullable Void> waiting;
    synchronized (this) {
      waiting = available;
    }
    waiting.complete(null);
  }

  synchronized CompletableFuture<@Nullable Void> available() {
    if (!batches.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    return available;
  }
}
