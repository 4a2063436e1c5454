package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Work that runs on a pool, with a deadline, and whose results are taken up on the task's thread.
 */
final class Requests {
  /** Clients have timeouts, but not all, and not for everything. */
  private static final long DEADLINE_MS = 180_000;

  private final SourceRuntime runtime;
  private final List<Request<?>> running = new ArrayList<>();

  private record Request<T>(
      Future<T> result,
      AtomicLong progressMs,
      Consumer<T> onResult,
      Consumer<Throwable> onFailure) {
    void complete() {
      T value;
      try {
        value = Threads.join(result);
      } catch (RuntimeException | LinkageError | OutOfMemoryError | StackOverflowError e) {
        onFailure.accept(e);
        return;
      }
      onResult.accept(value);
    }
  }

  Requests(SourceRuntime runtime) {
    this.runtime = runtime;
  }

  /**
   * @param work is given something to run whenever it gets on, which renews its deadline
   */
  <T> void start(Function<Runnable, T> work, Consumer<T> onResult, Consumer<Throwable> onFailure) {
    AtomicLong progressMs = new AtomicLong(runtime.clock().millis());
    Future<T> result =
        runtime.executor().submit(() -> work.apply(() -> progressMs.set(runtime.clock().millis())));
    running.add(new Request<>(result, progressMs, onResult, onFailure));
  }

  int size() {
    return running.size();
  }

  /** Takes up what has ended, and gives up what is overdue. */
  void advance(long nowMs) {
    for (Request<?> request : List.copyOf(running)) {
      if (request.result().isDone()) {
        running.remove(request);
        request.complete();
      } else if (nowMs - request.progressMs().get() > DEADLINE_MS) {
        running.remove(request);
        request.result().cancel(true);
        request
            .onFailure()
            .accept(
                new TimeoutException(
                    "There was no answer within %d s".formatted(DEADLINE_MS / 1000)));
      }
    }
  }
}
