package dev.bergwatch.connectors.source.config;

import dev.bergwatch.connectors.notification.StatusPage;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;

/**
 * What {@code /health} and {@code /metrics} need to know of the job around the source.
 *
 * @param checkpointInterval the one in effect, which may be the cluster's, or its least pause
 */
public record Monitoring(Duration checkpointInterval, Metrics metrics) implements Serializable {
  public static final Monitoring NONE = new Monitoring(Duration.ZERO, Optional::empty);

  /** Runs on the JobManager, on any thread. */
  public interface Metrics extends Serializable {
    /** In Prometheus's text format. Empty where the operators run in other processes. */
    Optional<String> scrape();
  }

  public StatusPage metricsPage() {
    return metrics
        .scrape()
        .map(text -> new StatusPage(200, "text/plain; version=0.0.4; charset=utf-8", text))
        .orElse(
            new StatusPage(
                501,
                "text/plain; charset=utf-8",
                "On a cluster the metrics are in each TaskManager. Scrape Flink's Prometheus reporter, as docs/operations.md says.\n"));
  }
}
