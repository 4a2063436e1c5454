package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.maintenance.SmallFileCause;
import dev.bergwatch.analysis.maintenance.TableHealth;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.MaintenanceWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.scan.TableProfile;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's health, for people. */
record HealthReport(Terminal terminal) {
  private static final int BAR_WIDTH = 30;

  void print(String table, @Nullable String snapshotId, TableHealth health, int limit) {
    TableProfile profile = health.profile();
    terminal.println(
        terminal.paint(Style.BOLD, table)
            + (snapshotId == null ? " has no current snapshot" : " at snapshot " + snapshotId));
    terminal.println("");
    printTotals(profile);
    if (profile.data().files() > 0) {
      printSizes(profile.fileSizes());
    }
    if (!profile.worstPartitions().isEmpty()) {
      printPartitions(profile.worstPartitions());
    }
    health.causes().forEach(this::printCause);
    terminal.println("");
    if (!health.enabled()) {
      terminal.println("Maintenance is turned off for this table.");
    } else if (health.requests().isEmpty()) {
      terminal.println(terminal.paint(Style.GREEN, "Nothing to run."));
    } else {
      String statements = Text.count(health.requests().size(), "statement");
      terminal.println(
          terminal.paint(Style.YELLOW, "-- " + statements + " to run, the highest priority first"));
      health.requests().stream().limit(limit).forEach(this::printStatement);
    }
  }

  private void printTotals(TableProfile profile) {
    TableProfile.Data data = profile.data();
    TableProfile.Deletes deletes = profile.deletes();
    TableProfile.Manifests manifests = profile.manifests();
    TableProfile.Snapshots snapshots = profile.snapshots();
    new TextTable()
        .row(
            "Data files",
            Text.number(data.files()),
            "%s, %s, %s"
                .formatted(
                    Text.size(data.bytes()),
                    Text.count(data.records(), "record"),
                    Text.count(data.partitions(), "partition")))
        .row(
            "Small files",
            Text.number(data.smallFiles()),
            "under 75%% of the %s target; %s over 180%%"
                .formatted(Text.size(data.targetFileSizeBytes()), Text.number(data.largeFiles())))
        .row(
            "Delete files",
            Text.number(deletes.positionFiles() + deletes.equalityFiles() + deletes.vectors()),
            "%s position, %s equality, %s; %s"
                .formatted(
                    Text.number(deletes.positionFiles()),
                    Text.number(deletes.equalityFiles()),
                    Text.count(deletes.vectors(), "vector"),
                    Text.count(deletes.records(), "record")))
        .row(
            "Manifests",
            Text.number(manifests.files()),
            "%s; %s under half of the %s target"
                .formatted(
                    Text.size(manifests.bytes()),
                    Text.number(manifests.smallFiles()),
                    Text.size(manifests.targetSizeBytes())))
        .row(
            "Snapshots",
            Text.number(snapshots.count()),
            snapshots.oldest() == null
                ? ""
                : "%s past retention; the oldest from %s UTC"
                    .formatted(
                        Text.number(snapshots.pastRetention()),
                        Text.time(Instant.parse(snapshots.oldest()).toEpochMilli())))
        .print(terminal);
  }

  private void printSizes(List<TableProfile.SizeClass> classes) {
    long most = classes.stream().mapToLong(TableProfile.SizeClass::files).max().orElseThrow();
    TextTable sizes = new TextTable();
    for (TableProfile.SizeClass sizeClass : classes) {
      int bar = (int) Math.ceil((double) BAR_WIDTH * sizeClass.files() / most);
      sizes
          .newRow()
          .size("FILE SIZE FROM", sizeClass.fromBytes())
          .number("FILES", sizeClass.files())
          .size("BYTES", sizeClass.bytes())
          .left("", Style.CYAN.of("█".repeat(bar)));
    }
    terminal.println("");
    sizes.print(terminal);
  }

  private void printPartitions(List<TableProfile.Partition> partitions) {
    TextTable worst = new TextTable();
    for (TableProfile.Partition partition : partitions) {
      String name = Text.pairs(partition.partition(), "/");
      worst
          .newRow()
          .left("WORST PARTITIONS", name.isEmpty() ? "(unpartitioned)" : name)
          .right("SPEC", partition.specId())
          .number("FILES", partition.files())
          .number("SMALL", partition.smallFiles())
          .number("DELETES", partition.deleteFiles())
          .size("BYTES", partition.bytes());
    }
    terminal.println("");
    worst.print(terminal);
  }

  private void printCause(SmallFileCause cause) {
    terminal.println("");
    terminal.println(terminal.paint(Style.BOLD, "Cause") + "  " + Text.safe(cause.words()));
    cause.cures().forEach(cure -> terminal.println("Cure   " + cure.advice()));
  }

  private void printStatement(MaintenanceRequest request) {
    String size = " (%s) into ".formatted(Text.size(request.bytes()));
    String effect = ChangeWords.effect(request, size);
    String reasons = request.reasons().stream().map(Text::words).collect(Collectors.joining(", "));
    terminal.println("");
    terminal.println(terminal.paint(Style.DIM, "-- " + reasons + ": " + effect));
    terminal.println(Text.safe(request.sql()) + ";");
    request
        .engines()
        .forEach(
            (engine, other) -> {
              terminal.println(
                  terminal.paint(Style.DIM, "-- " + MaintenanceWords.heading(engine, other)));
              MaintenanceWords.steps(other).forEach(sql -> terminal.println(Text.safe(sql) + ";"));
            });
  }
}
