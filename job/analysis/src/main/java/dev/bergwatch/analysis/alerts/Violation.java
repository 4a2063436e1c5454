package dev.bergwatch.analysis.alerts;

import com.google.common.collect.Iterables;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.policy.Masking;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A policy or a freshness limit that a table breaks now, found without the job. */
public record Violation(String rule, Severity severity, String message) {
  /** Those that the job would have open for the table, the gravest first. */
  public static List<Violation> allOf(
      TableHead head, AlertSettings settings, Masking masking, Instant now) {
    String table = head.name().key();
    TableMetadata metadata = head.metadata();
    Map<String, String> properties = masking.properties(metadata.properties());
    properties.put(TableProperties.FORMAT_VERSION, Integer.toString(metadata.formatVersion()));
    long quietSinceMs = quietSinceMs(metadata, masking);
    return Stream.concat(
            settings.policies().stream()
                .flatMap(
                    policy ->
                        of(
                            policy.rule(),
                            table,
                            policy.violation(properties.get(policy.property())))),
            settings.freshness().stream()
                .flatMap(
                    limit ->
                        of(limit.rule(), table, limit.violation(quietSinceMs, now.toEpochMilli()))))
        .sorted(Comparator.comparing(Violation::severity).reversed())
        .toList();
  }

  private static Stream<Violation> of(Rule rule, String table, @Nullable RuleMatch match) {
    return match == null || !rule.tables().matches(table)
        ? Stream.empty()
        : Stream.of(new Violation(rule.name(), rule.severityOf(table), match.message()));
  }

  /**
   * When data last reached {@code main}. If no retained commit brought any, the latest it can be.
   */
  private static long quietSinceMs(TableMetadata metadata, Masking masking) {
    long sinceMs = metadata.lastUpdatedMillis();
    Snapshot current = metadata.currentSnapshot();
    if (current != null) {
      // The limit ends a loop of parents, which a faulty writer can make.
      for (Snapshot snapshot :
          Iterables.limit(
              SnapshotUtil.ancestorsOf(current.snapshotId(), metadata::snapshot),
              metadata.snapshots().size())) {
        sinceMs = snapshot.timestampMillis();
        if (new SnapshotSummaryView(Snapshots.describe(snapshot, List.of(), masking)).addsData()) {
          break;
        }
      }
    }
    return sinceMs;
  }
}
