package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.model.event.Fingerprint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/**
 * The connections behind a client. One is opened on first use, and another when its secrets have
 * changed or the catalog refuses it. The old one stays open for those who still use it.
 */
final class Connections {
  /** How often secrets are read again, and the catalog is asked whether a sign-in still holds. */
  private static final long RECHECK_MS = 1000;

  /** How old a refused connection must be to be replaced, after so many replacements in vain. */
  private static final Backoff REPLACEMENT = new Backoff(1000, 30_000);

  /** Beyond this the oldest is closed, in use or not. */
  private static final int MAX_RETIRED = 16;

  private final String name;
  private final CatalogLoader loader;
  private final LongSupplier clockMs;
  private final List<Connection> retired = new ArrayList<>();
  private final Object probing = new Object();

  private @Nullable Connection current;
  private @Nullable Fingerprint secrets;
  private long secretsReadAtMs;
  private long nextProbeAtMs = Long.MIN_VALUE;
  private int replacedInVain;
  private boolean closed;

  Connections(String name, CatalogLoader loader, LongSupplier clockMs) {
    this.name = name;
    this.loader = loader;
    this.clockMs = clockMs;
  }

  /** Makes a request, and once more if it was refused and a new sign-in may cure that. */
  <T> T call(Function<Connection, T> request) {
    Connection first = acquire();
    try {
      return request.apply(first);
    } catch (NotAuthorizedException e) {
      if (!renew(first)) {
        throw e;
      }
    } finally {
      release(first);
    }
    Connection second = acquire();
    try {
      T result = request.apply(second);
      cured();
      return result;
    } finally {
      release(second);
    }
  }

  /** The next request opens the catalog afresh. */
  synchronized void reopen() {
    retire();
  }

  void close() {
    synchronized (this) {
      closed = true;
      retire();
    }
    takeUnused().forEach(Connection::close);
  }

  private Connection acquire() {
    Connection connection;
    boolean fresh = false;
    synchronized (this) {
      if (closed) {
        throw new CancellationException("The client of catalog " + name + " is closed");
      }
      if (current != null && secretsRotated()) {
        retire();
      }
      if (current == null || current.failedToOpen()) {
        secrets = readSecrets();
        current = new Connection(clockMs.getAsLong());
        fresh = true;
      }
      connection = current;
      connection.beginCall();
    }
    if (fresh) {
      connection.open(
          () ->
              loader instanceof ConfiguredCatalog ours
                  ? ours.connect()
                  : new LoadingPoller(loader.loadCatalog()));
    }
    return connection;
  }

  private void release(Connection connection) {
    connection.endCall();
    takeUnused().forEach(Connection::close);
  }

  /** Whether a request that this connection was refused is worth another try. */
  private boolean renew(Connection refused) {
    synchronized (this) {
      if (refused.failedToOpen()) {
        return false;
      }
      if (refused != current) {
        return true;
      }
      if (clockMs.getAsLong() - refused.openedAtMs() < REPLACEMENT.delayMs(replacedInVain + 1)) {
        return false;
      }
    }
    // An expired token fails many requests at once. They wait here for the first one's finding.
    synchronized (probing) {
      synchronized (this) {
        if (refused != current || clockMs.getAsLong() < nextProbeAtMs) {
          return true;
        }
      }
      boolean signedIn = isSignedIn(refused.poller());
      synchronized (this) {
        if (signedIn) {
          nextProbeAtMs = clockMs.getAsLong() + RECHECK_MS;
        } else if (refused == current && !Thread.currentThread().isInterrupted()) {
          refused.poller().signOut();
          replacedInVain++;
          retire();
        }
      }
    }
    // Even if it is signed in: another client may have renewed the token that they share.
    return true;
  }

  /** One table's refusal says nothing of the sign-in, so this asks about the whole catalog. */
  private static boolean isSignedIn(Poller poller) {
    if (!(poller.catalog() instanceof SupportsNamespaces namespaces)) {
      return false;
    }
    try {
      namespaces.listNamespaces();
      return true;
    } catch (RuntimeException e) {
      // A role may be signed in and yet not be allowed to list the top level.
      return e instanceof RestPages.Incomplete || e instanceof ForbiddenException;
    }
  }

  private synchronized void cured() {
    replacedInVain = 0;
  }

  /** A file that is unreadable for a moment, as while it is replaced, is no reason to reconnect. */
  private boolean secretsRotated() {
    if (clockMs.getAsLong() - secretsReadAtMs <= RECHECK_MS) {
      return false;
    }
    Fingerprint now = readSecrets();
    return now != null && !now.equals(secrets);
  }

  private @Nullable Fingerprint readSecrets() {
    secretsReadAtMs = clockMs.getAsLong();
    return loader instanceof ConfiguredCatalog ours ? ours.secretsVersion() : null;
  }

  private void retire() {
    if (current != null) {
      retired.add(current);
      current = null;
    }
  }

  /** The caller closes them, outside the lock, since that can take seconds. */
  private synchronized List<Connection> takeUnused() {
    List<Connection> unused = new ArrayList<>();
    for (Connection old : List.copyOf(retired)) {
      if (closed || retired.size() > MAX_RETIRED || !old.isInUse()) {
        retired.remove(old);
        unused.add(old);
      }
    }
    return unused;
  }
}
