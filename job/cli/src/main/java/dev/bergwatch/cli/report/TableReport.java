package dev.bergwatch.cli.report;

import static dev.bergwatch.analysis.html.Html.tag;

import com.google.common.collect.Lists;
import dev.bergwatch.analysis.history.History;
import dev.bergwatch.analysis.history.Versions;
import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.analysis.maintenance.Dialects;
import dev.bergwatch.analysis.maintenance.TableHealth;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.inspect.HistoryReader;
import dev.bergwatch.cli.inspect.ManifestItem;
import dev.bergwatch.cli.inspect.VersionLookup;
import dev.bergwatch.cli.options.SparkOptions;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.scan.TableProfile;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ManifestInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The report on a table. A part that cannot be read says so, and the rest is still drawn. */
final class TableReport {
  private static final int MAX_MANIFESTS = 2_000;

  private final TableHead head;
  private final Config config;
  private final SparkOptions spark;
  private final Terminal terminal;
  private final HtmlPage page;

  TableReport(TableHead head, Config config, SparkOptions spark, Terminal terminal) {
    this.head = head;
    this.config = config;
    this.spark = spark;
    this.terminal = terminal;
    TableName name = head.name();
    this.page =
        new HtmlPage(
            "Iceberg table, format " + head.metadata().formatVersion(),
            name.catalog().equals(TableFolder.CATALOG) ? name.subject() : name.key(),
            head.metadata().location());
  }

  HtmlPage build() {
    Dialects sql = spark.dialects(head.name(), config);
    Optional<String> caveat = spark.caveat(head.name(), config);
    List<VersionSummary> summaries = summaries();
    Optional<TableHealth> health =
        attempt("files", () -> TableHealth.of(head, config.maintenance(), config.masking(), sql));
    Optional<HealthSections> sections = health.map(HealthSections::new);
    Snapshot current = head.metadata().currentSnapshot();
    Optional<List<ManifestItem>> manifests =
        attempt(
            "manifests",
            () -> current == null ? List.of() : ManifestItem.of(head, current, config.masking()));
    figures(summaries, health.orElse(null));
    HistorySections history =
        new HistorySections(Lists.reverse(summaries), head.metadata(), config.masking());
    Html unknown = tag("p.empty", "Not known: see the warning at the top.");
    return page.section("Timeline", VersionTimeline.of(summaries, head.metadata()).render())
        .section("Versions", history.versions())
        .section("File sizes", sections.map(HealthSections::fileSizes).orElse(unknown))
        .section("Partitions", sections.map(HealthSections::partitions).orElse(unknown))
        .section("Maintenance", sections.map(each -> each.maintenance(caveat)).orElse(unknown))
        .section("Schema", history.schema())
        .section("Properties", history.properties())
        .section("Manifests", manifests.map(TableReport::manifests).orElse(unknown));
  }

  private List<VersionSummary> summaries() {
    Versions versions = VersionLookup.reachable(head, terminal);
    List<VersionSummary> summaries = new ArrayList<>();
    new HistoryReader(terminal, new History(head, config.masking()), versions)
        .read(
            0,
            versions.refs().size(),
            row -> summaries.add(VersionSummary.of(summaries.size(), row)));
    if (versions.warning() != null) {
      warn(versions.warning());
    }
    List<String> problems =
        summaries.stream().map(VersionSummary::problem).filter(Objects::nonNull).toList();
    if (!problems.isEmpty()) {
      warn(
          "%s could not be read. The newest: %s"
              .formatted(
                  Text.count(problems.size(), "version"), problems.get(problems.size() - 1)));
    }
    return summaries;
  }

  private void figures(List<VersionSummary> summaries, @Nullable TableHealth health) {
    TableMetadata metadata = head.metadata();
    if (health != null) {
      TableProfile.Data data = health.profile().data();
      TableProfile.Deletes deletes = health.profile().deletes();
      long deleteFiles = deletes.positionFiles() + deletes.equalityFiles() + deletes.vectors();
      String deleted =
          deleteFiles == 0 ? "no delete files" : "before " + Text.count(deleteFiles, "delete file");
      page.figure("Rows", Text.number(data.records()), deleted)
          .figure(
              "Size",
              Text.size(data.bytes()),
              "of data, in " + Text.count(data.partitions(), "partition"))
          .figure(
              "Data files", Text.number(data.files()), Text.number(data.smallFiles()) + " small");
    }
    page.figure(
            "Versions",
            Text.number(summaries.size()),
            "last " + Text.time(metadata.lastUpdatedMillis()))
        .figure(
            "Snapshots",
            Text.number(metadata.snapshots().size()),
            Text.count(metadata.refs().size(), "ref"));
    if (health != null && health.enabled()) {
      int open = health.requests().size();
      page.figure(
          "Maintenance",
          open == 0 ? "None" : Text.count(open, "job"),
          open == 0 ? "is due" : "due now");
    }
  }

  private static Html manifests(List<ManifestItem> items) {
    long largest = items.stream().mapToLong(item -> item.info().sizeBytes()).max().orElse(0);
    HtmlTable table = new HtmlTable();
    for (ManifestItem item : items.subList(0, Math.min(MAX_MANIFESTS, items.size()))) {
      ManifestInfo info = item.info();
      Html fresh = Boolean.FALSE.equals(item.reused()) ? Widgets.badge("fresh", "new") : null;
      table
          .newRow()
          .left("Manifest", tag("code.fixed", Locations.fileName(info.path())))
          .left("Content", Html.of(Widgets.badge("plain", info.content()), fresh))
          .ordered(
              "Size",
              Widgets.meter(Text.size(info.sizeBytes()), info.sizeBytes(), largest),
              info.sizeBytes())
          .right("Sequence", info.sequenceNumber())
          .right("Added", info.addedFiles())
          .right("Existing", info.existingFiles())
          .right("Deleted", info.deletedFiles())
          .left("Partitions", Widgets.code(item.ranges()));
    }
    return Html.of(
        table.render("The table has no manifests."),
        Widgets.cut(MAX_MANIFESTS, items.size(), "first", "inspect manifests"));
  }

  private <T> Optional<T> attempt(String what, Supplier<T> read) {
    terminal.progress(() -> "Reading the table's " + what);
    try {
      return Optional.of(read.get());
    } catch (RuntimeException e) {
      warn("The table's %s cannot be read: %s".formatted(what, Failures.describe(e)));
      return Optional.empty();
    }
  }

  private void warn(String text) {
    page.warning(text);
    terminal.warn(text);
  }
}
