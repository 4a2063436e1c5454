package dev.bergwatch.connectors.source.enumerator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bergwatch.connectors.notification.StatusPage;
import dev.bergwatch.model.event.EventJson;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether the job polls and checkpoints. The coordinator's thread tells it what happens, and any
 * thread may ask, so it still answers while that one is stuck. No answer names a table or a cause.
 */
final class JobHealth {
  /** A checkpoint is overdue after so many intervals, and never before a slow one could end. */
  private static final int INTERVALS = 3;

  private static final long MIN_PATIENCE_MS = 30_000;
  private static final long NEVER = Long.MIN_VALUE;

  private final InstantSource clock;
  private final long patienceMs;
  private final Map<Integer, Long> pollingMsByReader = new ConcurrentHashMap<>();
  private volatile long checkpointMs = NEVER;
  private volatile Facts facts = new Facts(1, 0, 0, 0, 0, 0);

  /** What the enumerator knows. */
  record Facts(
      int readers,
      int readersRunning,
      int catalogs,
      int catalogsFailing,
      int tables,
      int tablesFailing) {}

  JobHealth(InstantSource clock, Duration checkpointInterval) {
    this.clock = clock;
    this.patienceMs = Math.max(MIN_PATIENCE_MS, INTERVALS * checkpointInterval.toMillis());
  }

  void update(Facts latest) {
    facts = latest;
  }

  void checkpointCompleted() {
    checkpointMs = clock.millis();
  }

  /**
   * A reader says so as it starts and after each checkpoint. Unaligned ones pass a blocked reader.
   */
  void isPolling(int reader) {
    pollingMsByReader.put(reader, clock.millis());
  }

  StatusPage page() {
    String reason = trouble();
    Map<String, String> body = new LinkedHashMap<>();
    body.put("status", reason == null ? "ok" : "unhealthy");
    if (reason != null) {
      body.put("reason", reason);
    }
    return new StatusPage(
        reason == null ? 200 : 503,
        "application/json",
        new String(EventJson.bytes(body), UTF_8) + "\n");
  }

  private @Nullable String trouble() {
    Facts now = facts;
    long nowMs = clock.millis();
    if (now.readersRunning() < now.readers()) {
      return "%d of %d readers are running: the job is starting or restarting. Its log has the cause."
          .formatted(now.readersRunning(), now.readers());
    }
    if (checkpointMs == NEVER) {
      return "No checkpoint has completed yet.";
    }
    if (nowMs - checkpointMs > patienceMs) {
      return "No checkpoint has completed for %d s. Check Kafka, the output and the checkpoints' storage."
          .formatted((nowMs - checkpointMs) / 1000);
    }
    long polledMs = pollingMsByReader.values().stream().reduce(nowMs, Math::min);
    if (nowMs - polledMs > patienceMs) {
      return "A reader has not polled for %d s. Check Kafka and the output."
          .formatted((nowMs - polledMs) / 1000);
    }
    if (now.tables() > 0 && now.tablesFailing() >= now.tables()) {
      return "No table can be read. The job's log has the cause.";
    }
    // Known tables are polled without a listing.
    return now.tables() == 0 && now.catalogsFailing() >= now.catalogs()
        ? "No catalog can be listed. The job's log has the cause."
        : null;
  }
}
