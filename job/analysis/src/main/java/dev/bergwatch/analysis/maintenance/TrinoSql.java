package dev.bergwatch.analysis.maintenance;

import static dev.bergwatch.analysis.maintenance.Dialect.none;
import static dev.bergwatch.analysis.maintenance.Dialect.statement;
import static dev.bergwatch.analysis.maintenance.WholePartitions.quoted;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.scan.PartitionFilter;
import dev.bergwatch.connectors.scan.SnapshotExpiry;
import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.types.Type.TypeID;
import org.jspecify.annotations.Nullable;

/**
 * Writes Trino's {@code ALTER TABLE … EXECUTE} statements for one table.
 *
 * @param name the namespace's levels, then the table's own name
 */
record TrinoSql(String catalog, List<String> name) implements Dialect {
  private static final long MEGABYTE = 1 << 20;

  /** Trino refuses a shorter retention, unless the catalog or the session allows it. */
  private static final Duration USUAL_MIN_RETENTION = Duration.ofDays(7);

  static String checkedCatalog(String name) {
    if (name.isBlank() || !WholePartitions.printable(List.of(name))) {
      throw new IllegalArgumentException("expected the name of a catalog");
    }
    return name;
  }

  @Override
  public @Nullable String obstacle(Table table) {
    String all = String.join(".", name);
    if (name.size() < 2) {
      return "Trino cannot address a table outside a namespace.";
    } else if (!all.equals(all.toLowerCase(Locale.ROOT))) {
      return "Trino reads names in lower case, and could take this table for another.";
    } else if (name.get(name.size() - 1).contains("$")
        || !WholePartitions.printable(List.of(catalog, all))) {
      return "Trino cannot address a table whose name holds $ or a control character.";
    }
    return null;
  }

  @Override
  public MaintenanceStatement rewriteData(
      Table table, PartitionFilter filter, Work work, long targetBytes) {
    if (Set.of(Reason.LARGE_FILES, Reason.OLD_SPEC).containsAll(work.reasons())) {
      return none("Trino cannot pick large files without rewriting all the smaller ones too.");
    }
    WholePartitions where = new WholePartitions(table, filter);
    String obstacle = where.obstacle("Trino", Set.of(TypeID.INTEGER, TypeID.LONG));
    if (obstacle != null) {
      return none(obstacle);
    }
    List<String> notes = needs(table);
    if (table.spec().fields().stream()
        .anyMatch(field -> table.schema().asStruct().field(field.sourceId()) == null)) {
      notes.add("It needs a Trino that writes tables partitioned by a nested field.");
    }
    if (work.reasons().contains(Reason.LARGE_FILES)) {
      notes.add("It leaves large files that have no deletes.");
    }
    if (work.deletesApplied() > 0 && !filter.conditions().isEmpty()) {
      notes.add("It applies the deletes, but may leave their files in the table.");
    }
    if (work.bytes() > targetBytes) {
      notes.add(
          "Trino may size the new files by its iceberg.target-max-file-size; the target here is %s."
              .formatted(Text.size(targetBytes)));
    }
    // Trino also takes any larger file that has deletes, so this serves those reasons too.
    long small = (long) (targetBytes * SizeBasedFileRewritePlanner.MIN_FILE_SIZE_DEFAULT_RATIO);
    String size = small % MEGABYTE == 0 ? small / MEGABYTE + "MB" : small + "B";
    return statement(
        null,
        execute("optimize(file_size_threshold => '" + size + "')")
            + where.clause(WholePartitions::quoted),
        notes);
  }

  @Override
  public MaintenanceStatement rewriteDeletes() {
    return none("Trino has no statement that rewrites delete files alone.");
  }

  @Override
  public MaintenanceStatement rewriteManifests(Table table) {
    List<String> notes = needs(table);
    notes.add("It needs Trino 470 or later, and is not limited to one spec.");
    return statement(null, execute("optimize_manifests"), notes);
  }

  @Override
  public MaintenanceStatement expireSnapshots(Table table) {
    if (SnapshotExpiry.minSnapshots(table) > 1) {
      // Later releases have a retain_last of their own, which earlier ones refuse.
      return none(
          "No statement is sure to keep history.expire.min-snapshots-to-keep in every release of Trino.");
    }
    Duration age = Duration.ofMillis(Math.max(0, SnapshotExpiry.maxAgeMs(table)));
    String retention = "'" + Values.text(age) + "'";
    List<String> notes = needs(table);
    notes.add("It has the retention as it is now, and does not follow a later change.");
    return statement(
        age.compareTo(USUAL_MIN_RETENTION) < 0
            ? "SET SESSION %s.expire_snapshots_min_retention = %s"
                .formatted(quoted(catalog), retention)
            : null,
        execute("expire_snapshots(retention_threshold => " + retention + ")"),
        notes);
  }

  private List<String> needs(Table table) {
    List<String> notes = new ArrayList<>();
    int format = TableUtil.formatVersion(table);
    if (format > 2) {
      notes.add("It needs a Trino that writes format version " + format + ".");
    }
    if (name.size() > 2) {
      notes.add("It needs a catalog for which Trino has nested namespaces enabled.");
    }
    return notes;
  }

  private String execute(String procedure) {
    int last = name.size() - 1;
    return "ALTER TABLE %s.%s.%s EXECUTE %s"
        .formatted(
            quoted(catalog),
            quoted(String.join(".", name.subList(0, last))),
            quoted(name.get(last)),
            procedure);
  }
}
