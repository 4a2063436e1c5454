package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.storage.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists and polls one catalog. It connects on first use, and is safe for many threads. */
public final class CatalogClient implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogClient.class);
  private static final long MIN_CONNECTION_AGE_NANOS = Duration.ofSeconds(5).toNanos();

  private final String name;
  private final CatalogLoader loader;

  // Shared, so that threads waiting for a dead catalog fail together rather than one after another.
  private @Nullable CompletableFuture<Poller> connection;
  private long connectedAtNanos;
  private boolean closed;

  private CatalogClient(String name, CatalogLoader loader) {
    this.name = name;
    this.loader = loader;
  }

  public static CatalogClient open(String name, CatalogLoader loader) {
    return new CatalogClient(name, loader);
  }

  /**
   * Lists the tables. It throws only if the top level cannot be listed.
   *
   * @param worthListing given {@code catalog.namespace.}, whether a wanted table could be under it
   */
  public Listing list(Predicate<String> worthListing) {
    return call(poller -> Lister.list(name, poller.catalog(), worthListing));
  }

  /** Asks for a table's head, unless it is still what the token stands for. */
  public Poll poll(TableName table, @Nullable String token) {
    return call(
        poller -> {
          try {
            return poller.poll(table, token);
          } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return new Poll.Missing();
          }
        });
  }

  /**
   * The table's head.
   *
   * @throws SetupException if the catalog knows no such table
   */
  public TableHead load(TableIdentifier identifier) {
    TableName table = TableName.of(name, identifier);
    if (poll(table, null) instanceof Poll.Found found) {
      return found.head();
    }
    throw new SetupException(
        "There is no table " + table, "Run `bergwatch check` to see the tables that can be listed");
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  private <T> T call(Function<Poller, T> request) {
    Poller poller = poller();
    try {
      return request.apply(poller);
    } catch (NotAuthorizedException e) {
      // Iceberg gives up refreshing a token for good, and the secret may have been rotated.
      reconnectLater();
      throw e;
    }
  }

  private Poller poller() {
    CompletableFuture<Poller> mine = new CompletableFuture<>();
    CompletableFuture<Poller> shared;
    boolean connecting;
    synchronized (this) {
      if (closed) {
        throw new CancellationException("The client of catalog " + name + " is closed");
      }
      connecting = connection == null || connection.isCompletedExceptionally();
      if (connecting) {
        connection = mine;
        connectedAtNanos = System.nanoTime();
      }
      shared = requireNonNull(connection);
    }
    if (connecting) {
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

  private synchronized void reconnectLater() {
    if (System.nanoTime() - connectedAtNanos > MIN_CONNECTION_AGE_NANOS) {
      disconnect();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A connection that failed has nothing to close.
  private void disconnect() {
    if (connection != null) {
      connection.thenAccept(poller -> closeQuietly(poller.catalog()));
      connection = null;
    }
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
