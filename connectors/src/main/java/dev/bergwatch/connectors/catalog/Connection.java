package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One opening of a catalog, which knows whether anything still uses it. */
final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  // Shared, so that threads waiting for a dead catalog fail together rather than one after another.
  private final CompletableFuture<Poller> poller = new CompletableFuture<>();
  private final long openedAtMs;

  /** Nobody closes a table's storage: it is in use for as long as it is reachable. */
  private final Set<Storage> storages = Collections.newSetFromMap(new WeakHashMap<>());

  private int calls;

  Connection(long openedAtMs) {
    this.openedAtMs = openedAtMs;
  }

  long openedAtMs() {
    return openedAtMs;
  }

  void open(Supplier<Poller> connect) {
    try {
      poller.complete(connect.get());
    } catch (RuntimeException | Error e) {
      poller.completeExceptionally(e instanceof LinkageError ? new IllegalStateException(e) : e);
    }
  }

  /** Waits until it is open, and throws if that failed. */
  Poller poller() {
    return Threads.join(poller);
  }

  boolean failedToOpen() {
    return poller.isCompletedExceptionally();
  }

  synchronized void beginCall() {
    calls++;
  }

  synchronized void endCall() {
    calls--;
  }

  /** Keeps it in use while the storage is, since closing a catalog closes its tables' FileIOs. */
  synchronized void keepOpenFor(Storage storage) {
    storages.add(storage);
  }

  synchronized boolean isInUse() {
    return calls > 0 || !storages.isEmpty();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A connection that failed has nothing to close.
  void close() {
    poller.thenAccept(open -> closeQuietly(open.catalog()));
  }

  static void closeQuietly(Catalog catalog) {
    if (catalog instanceof Closeable closeable) {
      try {
        closeable.close();
      } catch (IOException | RuntimeException e) {
        LOG.debug("Cannot close a catalog: {}", Failures.describe(e));
      }
    }
  }
}
