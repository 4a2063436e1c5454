package dev.bergwatch.analysis.maintenance;

import static dev.bergwatch.analysis.maintenance.Dialect.none;
import static dev.bergwatch.analysis.maintenance.Dialect.statement;

import com.google.common.primitives.Longs;
import dev.bergwatch.connectors.scan.PartitionFilter;
import dev.bergwatch.connectors.scan.SnapshotExpiry;
import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes Athena's {@code OPTIMIZE} and {@code VACUUM} for one table. They take no catalog, and no
 * table's name in double quotes.
 *
 * @param name the namespace's levels, then the table's own name
 */
record AthenaSql(List<String> name) implements Dialect {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z][a-z0-9_]*");
  private static final String AGE = "vacuum_max_snapshot_age_seconds";
  private static final String KEEP = "vacuum_min_snapshots_to_keep";
  private static final Duration USUAL_AGE = Duration.ofDays(5);

  /** Bare, these are a value or break the statement. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "current_(catalog|date|path|role|schema|time|timestamp|user)|localtime(stamp)?"
              + "|json_(array|exists|object|query|table|value)|null|true|false|alter|and|as"
              + "|between|by|case|cast|constraint|create|cross|cube|deallocate|delete|describe"
              + "|distinct|drop|else|end|escape|except|execute|exists|extract|for|from|full"
              + "|group(ing)?|having|in|inner|insert|intersect|into|is|join|left|like|listagg"
              + "|natural|normalize|not|on|or|order|outer|prepare|recursive|right|rollup|select"
              + "|skip|table|then|trim|uescape|union|unnest|using|values|when|where|with");

  @Override
  public @Nullable String obstacle(Table table) {
    if (TableUtil.formatVersion(table) != 2) {
      return "Athena works on tables of format version 2 only.";
    } else if (name.size() != 2 || !name.stream().allMatch(AthenaSql::plain)) {
      return "Athena's statements need a database and a table whose names need no quotes.";
    }
    return null;
  }

  @Override
  public MaintenanceStatement rewriteData(
      Table table, PartitionFilter filter, Work work, long targetBytes) {
    WholePartitions where = new WholePartitions(table, filter);
    String obstacle = where.obstacle("Athena", Set.of());
    if (obstacle != null) {
      return none(obstacle);
    }
    return statement(
        null,
        "OPTIMIZE "
            + String.join(".", name)
            + " REWRITE DATA USING BIN_PACK"
            + where.clause(column -> plain(column) ? column : WholePartitions.quoted(column)),
        List.of("It picks the files by its own thresholds."));
  }

  @Override
  public MaintenanceStatement rewriteDeletes() {
    return none("Athena has no statement that rewrites delete files alone.");
  }

  @Override
  public MaintenanceStatement rewriteManifests(Table table) {
    return none("Athena has no statement that rewrites manifests.");
  }

  /** What is expired cannot be had back, so in doubt there is no statement. */
  @Override
  public MaintenanceStatement expireSnapshots(Table table) {
    if (!table.refs().entrySet().stream()
        .allMatch(ref -> ref.getKey().equals(SnapshotRef.MAIN_BRANCH) && usual(ref.getValue()))) {
      return none("Athena's VACUUM is not known to keep what branches and tags retain.");
    }
    if (property(table, AGE, USUAL_AGE.toSeconds()) < SnapshotExpiry.maxAgeMs(table) / 1000.0
        || property(table, KEEP, 1) < SnapshotExpiry.minSnapshots(table)) {
      return none(
          "Athena's VACUUM follows %s and %s, which may keep less than the table's retention."
              .formatted(AGE, KEEP));
    }
    return statement(
        null,
        "VACUUM " + String.join(".", name),
        List.of("It follows " + AGE + ", and also deletes orphan files."));
  }

  private static boolean usual(SnapshotRef ref) {
    return ref.maxSnapshotAgeMs() == null && ref.minSnapshotsToKeep() == null;
  }

  private static long property(Table table, String key, long otherwise) {
    return Objects.requireNonNullElse(
        Longs.tryParse(table.properties().getOrDefault(key, "")), otherwise);
  }

  private static boolean plain(String name) {
    return PLAIN_NAME.matcher(name).matches() && !RESERVED.matcher(name).matches();
  }
}
