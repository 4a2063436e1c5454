package dev.bergwatch.connectors.catalog.auth;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.jspecify.annotations.Nullable;

/** An OAuth token that is fetched by the first request to need it, and again when it is old. */
final class AccessToken {
  /** However many requests fail, the identity provider is asked no more often than this. */
  private static final long MIN_INTERVAL_MS = 1000;

  private static final long MAX_EARLY_MS = Duration.ofMinutes(5).toMillis();

  private final LongSupplier epochMs;
  private final Lock fetching = new ReentrantLock();
  private volatile @Nullable Issued issued;
  private @Nullable RuntimeException failure;
  private long failedAtMs;

  private record Issued(String token, long atMs, long expiresAtMs) {
    /** Due when a fifth of its life is left, so that a request under way does not outlive it. */
    boolean isFresh(long nowMs) {
      long earlyMs = Math.min((expiresAtMs - atMs) / 5, MAX_EARLY_MS);
      return nowMs < Math.max(expiresAtMs - earlyMs, atMs + MIN_INTERVAL_MS);
    }
  }

  AccessToken(LongSupplier epochMs) {
    this.epochMs = epochMs;
  }

  String get(Supplier<OAuthTokenResponse> fetch) {
    Issued held = issued;
    if (held != null && held.isFresh(epochMs.getAsLong())) {
      return held.token();
    }
    if (held == null || epochMs.getAsLong() >= held.expiresAtMs()) {
      lock();
    } else if (!fetching.tryLock()) {
      return held.token();
    }
    try {
      return renew(fetch);
    } catch (RuntimeException e) {
      if (held != null && epochMs.getAsLong() < held.expiresAtMs()) {
        return held.token();
      }
      throw e;
    } finally {
      fetching.unlock();
    }
  }

  /** Ends a token that was refused. One that is brand new is replaced when the interval is over. */
  void forget() {
    Issued held = issued;
    if (held != null) {
      issued = new Issued(held.token(), held.atMs(), held.atMs());
    }
  }

  private String renew(Supplier<OAuthTokenResponse> fetch) {
    long nowMs = epochMs.getAsLong();
    Issued held = issued;
    if (held != null && held.isFresh(nowMs)) {
      return held.token();
    }
    if (failure != null && nowMs - failedAtMs < MIN_INTERVAL_MS) {
      throw failure;
    }
    try {
      OAuthTokenResponse response = fetch.get();
      issued = new Issued(response.token(), nowMs, expiry(response, nowMs));
      failure = null;
      return response.token();
    } catch (RuntimeException e) {
      // An interrupt is this caller's alone.
      failure = Thread.currentThread().isInterrupted() ? null : e;
      failedAtMs = epochMs.getAsLong();
      throw e;
    }
  }

  /** By {@code expires_in}, which needs no agreement of clocks, or else by a JWT's own claim. */
  private static long expiry(OAuthTokenResponse response, long nowMs) {
    Integer seconds = response.expiresInSeconds();
    if (seconds != null && seconds > 0) {
      return nowMs + TimeUnit.SECONDS.toMillis(seconds);
    }
    Long claimedMs = AuthConfig.builder().token(response.token()).build().expiresAtMillis();
    return claimedMs == null ? Long.MAX_VALUE : claimedMs;
  }

  private void lock() {
    try {
      fetching.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted");
    }
  }
}
