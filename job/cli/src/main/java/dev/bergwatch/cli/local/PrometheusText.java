package dev.bergwatch.cli.local;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.metrics.CharacterFilter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.LogicalScopeProvider;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;

/**
 * The metrics of an in-process run, under the names and labels that Flink's Prometheus reporter
 * gives them on a cluster. That reporter cannot serve them here: it opens a port of its own, on
 * every interface.
 */
final class PrometheusText implements MetricReporter {
  private static final Pattern ILLEGAL = Pattern.compile("[^a-zA-Z0-9:_]");
  private static final CharacterFilter LEGAL = text -> ILLEGAL.matcher(text).replaceAll("_");

  /** Ours, the job's checkpoints and restarts, and the JVM. The rest are thousands of series. */
  private static final Pattern WANTED =
      Pattern.compile(
          "flink_(\\w+_bergwatch_|jobmanager_job_(?!operator_)|jobmanager_Status_JVM_).*");

  /** The labels, by the metric's name. */
  private final Map<String, Map<Metric, String>> series = new TreeMap<>();

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void close() {}

  @Override
  public synchronized void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    String full = nameOf(name, group);
    if (WANTED.matcher(full).matches()) {
      series.computeIfAbsent(full, any -> new HashMap<>()).put(metric, labelsOf(group));
    }
  }

  @Override
  public synchronized void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    Optional.ofNullable(series.get(nameOf(name, group))).ifPresent(all -> all.remove(metric));
  }

  String scrape() {
    StringBuilder text = new StringBuilder();
    // A gauge may take a lock of Flink's, under which Flink also adds metrics.
    copy()
        .forEach(
            (name, all) -> {
              Map<String, Number> values = new TreeMap<>();
              all.forEach(
                  (metric, labels) ->
                      valueOf(metric).ifPresent(value -> values.put(labels, value)));
              if (!values.isEmpty()) {
                String type =
                    all.keySet().stream().allMatch(Counter.class::isInstance) ? "counter" : "gauge";
                text.append("# TYPE ").append(name).append(' ').append(type).append('\n');
                values.forEach(
                    (labels, value) ->
                        text.append(name).append(labels).append(' ').append(value).append('\n'));
              }
            });
    return text.toString();
  }

  private synchronized Map<String, Map<Metric, String>> copy() {
    Map<String, Map<Metric, String>> copy = new TreeMap<>();
    series.forEach((name, all) -> copy.put(name, new HashMap<>(all)));
    return copy;
  }

  private static Optional<Number> valueOf(Metric metric) {
    if (metric instanceof Counter counter) {
      return Optional.of(counter.getCount());
    }
    return metric instanceof Gauge<?> gauge && gauge.getValue() instanceof Number number
        ? Optional.of(number)
        : Optional.empty();
  }

  private static String nameOf(String name, MetricGroup group) {
    return "flink_"
        + LogicalScopeProvider.castFrom(group).getLogicalScope(LEGAL, '_')
        + "_"
        + LEGAL.filterCharacters(name);
  }

  /** Flink writes a variable's name in angle brackets. */
  private static String labelsOf(MetricGroup group) {
    return new TreeMap<>(group.getAllVariables())
        .entrySet().stream()
            .map(
                variable ->
                    "%s=\"%s\""
                        .formatted(
                            LEGAL.filterCharacters(variable.getKey().replaceAll("^<|>$", "")),
                            LEGAL.filterCharacters(variable.getValue())))
            .collect(Collectors.joining(",", "{", "}"));
  }
}
