package dev.bergwatch.cli.local;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ReporterSetup;
import org.apache.flink.runtime.metrics.ReporterSetupBuilder;
import org.apache.flink.runtime.metrics.filter.DefaultReporterFilters;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.scheduler.ExecutionGraphInfo;
import org.jspecify.annotations.Nullable;

/** Flink inside this process, which can also say why a job is restarting. */
final class LocalCluster extends MiniCluster {
  private static final Duration ASK_TIMEOUT = Duration.ofMinutes(1);

  private final PrometheusText metrics = new PrometheusText();

  /**
   * How a job is doing.
   *
   * @param checkpoints how many have completed in this process
   * @param failure the latest, whether or not the job has recovered from it
   */
  record Status(JobStatus state, long checkpoints, @Nullable ErrorInfo failure) {}

  LocalCluster(Configuration options) {
    super(
        new MiniClusterConfiguration.Builder()
            .setConfiguration(options)
            .setNumSlotsPerTaskManager(options.get(CoreOptions.DEFAULT_PARALLELISM))
            .build());
  }

  /** In Prometheus's text format. */
  String metrics() {
    return metrics.scrape();
  }

  /**
   * As Flink does, with one more reporter, which no option of the {@code flink} section can undo.
   */
  @Override
  protected MetricRegistryImpl createMetricRegistry(Configuration options, long maxMessageBytes) {
    List<ReporterSetup> reporters =
        new ArrayList<>(
            ReporterSetupBuilder.METRIC_SETUP_BUILDER.fromConfiguration(
                options, DefaultReporterFilters::metricsFromConfiguration, null));
    reporters.add(ReporterSetupBuilder.METRIC_SETUP_BUILDER.forReporter("bergwatch", metrics));
    return new MetricRegistryImpl(
        MetricRegistryConfiguration.fromConfiguration(options, maxMessageBytes),
        reporters,
        ReporterSetupBuilder.TRACE_SETUP_BUILDER.fromConfiguration(
            options, DefaultReporterFilters::tracesFromConfiguration, null),
        ReporterSetupBuilder.EVENT_SETUP_BUILDER.fromConfiguration(
            options, DefaultReporterFilters::eventsFromConfiguration, null));
  }

  CompletableFuture<Status> status(JobID job) {
    return getDispatcherGatewayFuture()
        .thenCompose(dispatcher -> dispatcher.requestExecutionGraphInfo(job, ASK_TIMEOUT))
        .thenApply(LocalCluster::statusOf);
  }

  private static Status statusOf(ExecutionGraphInfo info) {
    ArchivedExecutionGraph graph = info.getArchivedExecutionGraph();
    ErrorInfo latest = graph.getFailureInfo();
    for (ErrorInfo failure : info.getExceptionHistory()) {
      latest = failure;
    }
    CheckpointStatsSnapshot stats = graph.getCheckpointStatsSnapshot();
    long checkpoints = stats == null ? 0 : stats.getCounts().getNumberOfCompletedCheckpoints();
    return new Status(graph.getState(), checkpoints, latest);
  }
}
