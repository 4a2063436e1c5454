package dev.bergwatch.cli.terminal;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns SIGINT and SIGTERM into a request to stop. A second signal ends the process at once, and so
 * does a deadline after the first.
 *
 * <p>A shutdown hook will not do: Flink's own hooks would run beside it and take the cluster apart
 * under the final savepoint. Java's only other means is {@code sun.misc.Signal}, which JEP 260
 * keeps open for this use; it is reached by reflection because the compiler warns at every mention.
 */
public final class StopSignal implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StopSignal.class);
  private static final String HANDLER = "sun.misc.SignalHandler";
  private static final int EXIT_INTERRUPTED = 130;

  /** Within the 30 s that Kubernetes allows by default between SIGTERM and SIGKILL. */
  private static final Duration ALLOWED = Duration.ofSeconds(28);

  private final StopDeadline deadline;
  private final CompletableFuture<Void> requested = new CompletableFuture<>();
  private final AtomicBoolean signalled = new AtomicBoolean();
  private final Map<String, Object> previousHandlers = new HashMap<>();

  private StopSignal(StopDeadline deadline) {
    this.deadline = deadline;
  }

  /** Takes the signals over until it is closed. */
  public static StopSignal listen() {
    return listen(ALLOWED);
  }

  static StopSignal listen(Duration allowed) {
    StopSignal signal = new StopSignal(new StopDeadline(allowed));
    for (String name : List.of("INT", "TERM")) {
      try {
        signal.previousHandlers.put(name, install(name, signal.handler()));
      } catch (ReflectiveOperationException e) {
        LOG.warn("SIG{} will end this process without saving its position: {}", name, e.toString());
      }
    }
    return signal;
  }

  /** Completes at the first signal. Whoever has another reason to stop may complete it too. */
  public CompletableFuture<Void> requested() {
    return requested;
  }

  /** What is true from now on, should the deadline end the process. At first the code is 1. */
  public void ifForced(int exitCode, String words) {
    deadline.setOutcome(exitCode, words);
  }

  @Override
  public void close() {
    previousHandlers.forEach(
        (name, handler) -> {
          try {
            install(name, handler);
          } catch (ReflectiveOperationException e) {
            LOG.debug("Cannot give SIG{} back: {}", name, e.toString());
          }
        });
  }

  private Object handler() throws ClassNotFoundException {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {Class.forName(HANDLER)},
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
          }
          if (signalled.getAndSet(true)) {
            Runtime.getRuntime().halt(EXIT_INTERRUPTED);
          }
          deadline.start();
          return requested.complete(null);
        });
  }

  /** Returns the handler that was there before. */
  private static Object install(String name, Object handler) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    return signal
        .getMethod("handle", signal, Class.forName(HANDLER))
        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
  }
}
