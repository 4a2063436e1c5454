package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.event.Event;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where turns leave their events for the task's thread. Each turn bounds what it has in here. */
final class FetchQueue {
  private final Queue<Batch> batches = new ArrayDeque<>();
  private CompletableFuture<@Nullable Void> available = new CompletableFuture<>();

  /** An event, or none, and the cursor after it. */
  record Step(@Nullable Event event, Cursor after) {}

  /**
   * Consecutive steps of one turn.
   *
   * @param ending set on a turn's last batch
   */
  record Batch(FetchTask turn, List<Step> steps, int weight, @Nullable FetchResult ending) {}

  void put(Batch batch) {
    synchronized (this) {
      batches.add(batch);
    }
    wake();
  }

  synchronized @Nullable Batch poll() {
    return batches.poll();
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
