package dev.bergwatch.connectors.concurrent;

/** A token bucket that is told the time. It starts full, and is for one thread. */
public final class RateLimiter {
  private final long burstMs;
  private double perSecond;
  private double permits = Double.MAX_VALUE;
  private long refilledAtMs;

  /** Unused permits are kept for {@code burstMs}, and at least one of them. */
  public RateLimiter(double perSecond, long burstMs) {
    this.perSecond = perSecond;
    this.burstMs = burstMs;
  }

  public void setRate(double permitsPerSecond) {
    perSecond = permitsPerSecond;
  }

  public boolean available(long nowMs) {
    double burst = Math.max(1, perSecond * burstMs / 1000);
    double gained = Math.max(0, nowMs - refilledAtMs) * perSecond / 1000;
    permits = Math.min(burst, Math.max(-burst, permits) + gained);
    refilledAtMs = nowMs;
    return permits >= 1;
  }

  /** Takes a permit even if there is none. No more than one burst is ever owed. */
  public void charge() {
    permits--;
  }

  public boolean tryAcquire(long nowMs) {
    if (!available(nowMs)) {
      return false;
    }
    charge();
    return true;
  }
}
