package dev.bergwatch.cli.report;

import static dev.bergwatch.analysis.html.Html.tag;

import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.analysis.maintenance.SmallFileCause;
import dev.bergwatch.analysis.maintenance.TableHealth;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.scan.TableProfile;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
      boolean small = size.fromBytes() < (long) (SMALL_BELOW * data.targetFileSizeBytes());
      String look = last ? "schema" : small ? "attention" : "good-size";
      String height =
          size.files() == 0 ? "0" : "max(2px," + Widgets.percent(size.files(), most) + ")";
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
    long near = data.files() - data.smallFiles() - data.largeFiles();
    String target = Text.size(data.targetFileSizeBytes());
    return Html.of(
        tag("div.histogram", bars),
        tag(
            "p.legend",
            Widgets.key("attention", Text.number(data.smallFiles()) + " small"),
            Widgets.key("good-size", Text.number(near) + " near the target of " + target),
            Widgets.key("schema", Text.number(data.largeFiles()) + " large")));
  }

  Html partitions() {
    List<TableProfile.Partition> worst = health.profile().worstPartitions();
    long most = worst.stream().mapToLong(TableProfile.Partition::smallFiles).max().orElse(0);
    HtmlTable table = new HtmlTable();
    for (TableProfile.Partition partition : worst) {
      String name = Text.pairs(partition.partition(), " ");
      long small = partition.smallFiles();
      long files = partition.files();
      table
          .newRow()
          .left(
              "Partition", name.isEmpty() ? tag("span.quiet", "unpartitioned") : Widgets.code(name))
          .right("Spec", partition.specId())
          .number("Files", files)
          .ordered("Small files", Widgets.meter(Text.number(small), small, most), small)
          .number("Delete files", partition.deleteFiles())
          .size("Size", partition.bytes())
          .size("Mean file", files == 0 ? null : partition.bytes() / files);
    }
    String all = Text.count(health.profile().data().partitions(), "partition");
    return Html.of(
        table.render("Of " + all + ", none has delete files or more than one small file."),
        worst.isEmpty()
            ? null
            : Widgets.note("Of " + all + ", those with the most small files and delete files."));
  }

  private static Html cause(SmallFileCause cause) {
    return tag(
        "p.cause",
        tag("b", "Cause: "),
        cause.words(),
        cause.cures().stream().map(cure -> " " + cure.advice()));
  }

  /** The caveat goes above the statements, if there are any. */
  Html maintenance(Optional<String> caveat) {
    HtmlTable table = new HtmlTable();
    for (MaintenanceRequest request : health.requests().stream().limit(MAX_REQUESTS).toList()) {
      table
          .newRow()
          .left("Why", Widgets.reasons(request))
          .left("Effect", tag("span.fixed", ChangeWords.effect(request, " → ")))
          .left(
              request.engines().isEmpty() ? "Spark statement" : "Statements",
              Widgets.statements(request));
    }
    return Html.of(
        health.causes().stream().map(HealthSections::cause),
        caveat.filter(any -> !health.requests().isEmpty()).map(HtmlPage::warningOf).stream(),
        table.render(
            health.enabled() ? "Nothing to run." : "Maintenance is turned off for this table."),
        Widgets.cut(MAX_REQUESTS, health.requests().size(), "most urgent", "health"));
  }
}
