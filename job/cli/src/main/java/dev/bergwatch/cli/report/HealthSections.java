package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;

import dev.bergwatch.analysis.maintenance.TableHealth;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.scan.TableProfile;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The report's view of what {@code bergwatch health} finds. */
record HealthSections(TableHealth health) {
  private static final int MAX_REQUESTS = 500;

  /** The bin-pack planner's lower limit, as a share of the target size. */
  private static final double SMALL_BELOW = 0.75;

  Html fileSizes() {
    TableProfile.Data data = health.profile().data();
    List<TableProfile.SizeClass> classes = health.profile().fileSizes();
    if (data.files() == 0) {
      return tag("p.empty", "The table has no data files.");
    }
    long most = classes.stream().mapToLong(TableProfile.SizeClass::files).max().orElseThrow();
    List<Html> bars = new ArrayList<>();
    for (int i = 0; i < classes.size(); i++) {
      TableProfile.SizeClass size = classes.get(i);
      boolean last = i == classes.size() - 1;
      String look =
          last
              ? "schema"
              : size.fromBytes() < (long) (SMALL_BELOW * data.targetFileSizeBytes())
                  ? "attention"
                  : "good-size";
      String height =
          size.files() == 0 ? "0" : "max(2px," + Parts.percent(size.files(), most) + ")";
      bars.add(
          tag(
              "div." + look,
              tag(
                  "div.well",
                  tag(size.files() == 0 ? "span.quiet" : "b", Text.number(size.files())),
                  tag("i").attribute("style", "height:" + height).with()),
              last ? "larger" : "< " + Text.size(classes.get(i + 1).fromBytes()),
              tag("small", size.files() == 0 ? null : Text.size(size.bytes()) + " in all")));
    }
    return Html.of(
        tag("div.histogram", bars),
        tag(
            "p.legend",
            Parts.key("attention", Text.number(data.smallFiles()) + " small"),
            Parts.key(
                "good-size",
                Text.number(data.files() - data.smallFiles() - data.largeFiles())
                    + " near the target of "
                    + Text.size(data.targetFileSizeBytes())),
            Parts.key("schema", Text.number(data.largeFiles()) + " large")));
  }

  Html partitions() {
    List<TableProfile.Partition> worst = health.profile().worstPartitions();
    long most = worst.stream().mapToLong(TableProfile.Partition::smallFiles).max().orElse(0);
    HtmlTable table =
        new HtmlTable(
                "Partition", "Spec", "Files", "Small files", "Delete files", "Size", "Mean file")
            .alignRight("Spec", "Files", "Small files", "Delete files", "Size", "Mean file");
    for (TableProfile.Partition partition : worst) {
      table.row(
          name(partition.partition()),
          partition.specId(),
          Text.number(partition.files()),
          Parts.meter(Text.number(partition.smallFiles()), partition.smallFiles(), most),
          Text.number(partition.deleteFiles()),
          Text.size(partition.bytes()),
          partition.files() == 0 ? null : Text.size(partition.bytes() / partition.files()));
    }
    String all = Text.count(health.profile().data().partitions(), "partition");
    return Html.of(
        table.render("Of " + all + ", none has delete files or more than one small file."),
        worst.isEmpty()
            ? null
            : Parts.note("Of " + all + ", those with the most small files and delete files."));
  }

  Html maintenance() {
    HtmlTable table = new HtmlTable("Why", "Effect", "Spark statement");
    for (MaintenanceRequest request : health.requests().stream().limit(MAX_REQUESTS).toList()) {
      table.row(
          request.reasons().stream()
              .map(
                  reason ->
                      tag("div", Parts.badge("attention", Values.name(reason).replace('-', ' ')))),
          tag("span.fixed", effect(request)),
          tag("code.statement", request.sql()));
    }
    return Html.of(
        table.render(
            health.enabled() ? "Nothing to run." : "Maintenance is turned off for this table."),
        Parts.cut(MAX_REQUESTS, health.requests().size(), "most urgent", "health"));
  }

  private static String effect(MaintenanceRequest request) {
    String after = " → " + Text.number(request.expectedFilesAfter());
    return switch (request.action()) {
      case REWRITE_DATA_FILES -> Text.count(request.files(), "data file") + after;
      case REWRITE_POSITION_DELETE_FILES -> Text.count(request.files(), "delete file") + after;
      case REWRITE_MANIFESTS -> Text.count(request.files(), "manifest") + after;
      case EXPIRE_SNAPSHOTS -> "removes " + Text.count(request.files(), "snapshot");
    };
  }

  private static @Nullable Html name(Map<String, @Nullable String> partition) {
    return partition.isEmpty()
        ? tag("span.quiet", "unpartitioned")
        : Parts.code(
            partition.entrySet().stream().map(Object::toString).collect(Collectors.joining(" ")));
  }
}
