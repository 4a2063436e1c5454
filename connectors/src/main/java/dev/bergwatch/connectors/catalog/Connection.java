package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.event.Fingerprint;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The open catalog behind a client. It is opened on first use, and again when it has gone stale.
 */
final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  /** How often secrets are read again, and how soon a refused connection is replaced. */
  private static final long RENEWAL_NANOS = Duration.ofSeconds(1).toNanos();

  private final String name;
  private final CatalogLoader loader;

  // Shared, so that threads waiting for a dead catalog fail together rather than one after another.
  private @Nullable CompletableFuture<Poller> current;
  private long openedAtNanos;
  private @Nullable Fingerprint secrets;
  private long secretsReadAtNanos;
  private boolean closed;

  Connection(String name, CatalogLoader loader) {
    this.name = name;
    this.loader = loader;
  }

  Poller get() {
    CompletableFuture<Poller> mine = new CompletableFuture<>();
    CompletableFuture<Poller> shared = currentOr(mine);
    if (shared == mine) {
      try {
        mine.complete(
            loader instanceof ConfiguredCatalog ours
                ? ours.connect()
                : new LoadingPoller(loader.loadCatalog()));
      } catch (RuntimeException | Error e) {
        mine.completeExceptionally(e instanceof LinkageError ? new IllegalStateException(e) : e);
      }
    }
    return Threads.join(shared);
  }

  /** Gives up a poller whose credentials were refused. False if it is too new to blame. */
  synchronized boolean replace(Poller refused) {
    if (current == null || current.isCompletedExceptionally() || current.getNow(null) != refused) {
      return true;
    }
    if (System.nanoTime() - openedAtNanos < RENEWAL_NANOS) {
      return false;
    }
    disconnect();
    return true;
  }

  synchronized void close() {
    closed = true;
    disconnect();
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

  private synchronized CompletableFuture<Poller> currentOr(CompletableFuture<Poller> fresh) {
    if (closed) {
      throw new CancellationException("The client of catalog " + name + " is closed");
    }
    if (current != null
        && System.nanoTime() - secretsReadAtNanos > RENEWAL_NANOS
        && secretsRotated()) {
      disconnect();
    }
    if (current == null || current.isCompletedExceptionally()) {
      secrets = readSecrets();
      openedAtNanos = System.nanoTime();
      current = fresh;
    }
    return current;
  }

  /** A file that is unreadable for a moment, as while it is replaced, is no reason to reconnect. */
  private boolean secretsRotated() {
    Fingerprint now = readSecrets();
    return now != null && !now.equals(secrets);
  }

  private @Nullable Fingerprint readSecrets() {
    secretsReadAtNanos = System.nanoTime();
    return loader instanceof ConfiguredCatalog ours ? ours.secretsVersion() : null;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A connection that failed has nothing to close.
  private void disconnect() {
    if (current != null) {
      current.thenAccept(poller -> closeQuietly(poller.catalog()));
      current = null;
    }
  }
}
