package dev.bergwatch.cli.inspect;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.bergwatch.analysis.dependencies.DependencyGraph;
import dev.bergwatch.analysis.dependencies.DependencyGraph.Related;
import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ConfigOption;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.job.config.Config;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lineage",
    description = {
      "Print what a table or a view reads, and what reads it.",
      "It reads the catalogs themselves: every watched view, and the commits that name their inputs."
    },
    footer = {
      "  bergwatch lineage lake.sales.orders --config bergwatch.yaml",
      "  bergwatch lineage lake.marts.revenue -c bergwatch.yaml --views-only --json",
      "",
      "Exits with 1 if something could not be read; the rest is still shown."
    })
public final class LineageCommand extends Subcommand implements Callable<Integer> {
  private static final int NAMED = 3;

  @Parameters(paramLabel = "NAME", description = "catalog.namespace.name, of a table or a view.")
  private String name;

  @Mixin private ConfigOption file;
  @Mixin private ListOptions options;

  @Option(
      names = "--views-only",
      description = "Leave out commits' inputs, for which every table is loaded.")
  private boolean viewsOnly;

  /**
   * One table or view that is related to the named one.
   *
   * @param via its neighbour on a shortest way there
   */
  record Item(String direction, String name, LakeDependencies.Kind kind, int depth, String via) {}

  @Override
  public Integer call() {
    ItemPrinter<Item> printer =
        new ItemPrinter<>(terminal, options, "lineage", LineageCommand::addRow);
    LakeDependencies lake =
        LakeDependencies.read(Config.loadPart(file.path()), !viewsOnly, terminal);
    DependencyGraph graph = lake.graph();
    String wanted = name.strip();
    List<Related> upstream = graph.upstream(wanted);
    List<Related> downstream = graph.downstream(wanted);
    lake.warnings().forEach(terminal::warn);
    // A table that was dropped is still worth asking about while views read it.
    if (lake.kindOf(wanted) == LakeDependencies.Kind.UNKNOWN && downstream.isEmpty()) {
      throw CommandFailure.notFound(
          "No watched table or view is named " + wanted + ", and none reads it.",
          Spelling.didYouMean(
              wanted, List.copyOf(lake.names()), "bergwatch check lists the watched ones."));
    }
    printer
        .addAll(asTree("upstream", wanted, upstream, lake))
        .addAll(asTree("downstream", wanted, downstream, lake));
    List<String> incomplete = lake.incomplete();
    printer
        .field("name", wanted)
        .field("kind", lake.kindOf(wanted))
        .field("incomplete", incomplete)
        .field("warnings", lake.warnings());
    printer.finish(
        "%s (%s): %s upstream, %s downstream."
            .formatted(
                wanted,
                Text.words(lake.kindOf(wanted)),
                Text.number(upstream.size()),
                Text.number(downstream.size())),
        incomplete.isEmpty()
            ? null
            : "These views may read more, since their SQL could not be followed: "
                + Text.firstOf(incomplete, NAMED, view -> view)
                + ".");
    return lake.warnings().isEmpty() ? 0 : 1;
  }

  /** Each name follows the one through which it was reached. */
  private static List<Item> asTree(
      String direction, String root, List<Related> related, LakeDependencies lake) {
    Map<String, List<Related>> byVia =
        related.stream().collect(Collectors.groupingBy(Related::via));
    Iterable<Related> ordered =
        Traverser.<Related>forTree(each -> byVia.getOrDefault(each.name(), List.of()))
            .depthFirstPreOrder(byVia.getOrDefault(root, List.of()));
    return Streams.stream(ordered)
        .map(
            each ->
                new Item(
                    direction, each.name(), lake.kindOf(each.name()), each.depth(), each.via()))
        .toList();
  }

  private static void addRow(TextTable rows, Item item) {
    Style style = item.kind() == LakeDependencies.Kind.UNKNOWN ? Style.YELLOW : Style.PLAIN;
    rows.newRow()
        .left("DIRECTION", item.direction())
        .left("NAME", "  ".repeat(item.depth() - 1) + item.name())
        .left("KIND", style.of(Text.words(item.kind())));
  }
}
